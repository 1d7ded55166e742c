"""Building releases, keeping them and reading them. `docs/releases.md` describes their files."""
