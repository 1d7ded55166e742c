"""A model as an annotator. Its answers have tables of their own, which no query for people's answers reads."""
