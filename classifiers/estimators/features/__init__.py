"""From texts to numbers: n-grams, cues and lexicons."""
