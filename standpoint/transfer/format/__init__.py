"""The file in which a study moves."""
