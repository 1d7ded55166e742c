"""The templates that "New study" offers: a folder each, with a study document and a few model-written items."""
