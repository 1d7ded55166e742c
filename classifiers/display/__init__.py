"""An evaluation as a page, as charts and as plain text."""
