"""An upload of texts to be judged."""
