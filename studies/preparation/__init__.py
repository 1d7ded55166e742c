"""Preparing a corpus before it is imported. `docs/reference/options.md` describes each step."""
