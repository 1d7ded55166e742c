"""A report's charts: their data, their drawing and their files."""
