"""Building releases, keeping them and reading them. `docs/reference/files-out.md` describes their files."""
