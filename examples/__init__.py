"""The templates that "New study" offers: each a study document, a few model-written items and any images."""
