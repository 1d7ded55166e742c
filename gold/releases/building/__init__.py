"""Writing a release's files."""
