"""The sections of a report, as blocks of text, tables and charts."""
