"""Getting the annotator's screen into a browser in three round trips: the page, its files, and the first work."""
