"""Creating a study from a template, a document, or a file of judgments."""
