"""A report laid out for people: sections of tables and charts, for the page, the terminal and downloads."""
