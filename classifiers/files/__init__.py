"""Reading what a model learns from: files of examples, judgments and releases."""
