"""From answers, whether a round's or a file's, to a report. Nothing here is stored or shown."""
