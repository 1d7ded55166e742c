"""Preparing a corpus before it is imported. `docs/preparing.md` describes each step."""
