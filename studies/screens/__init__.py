"""What a participant's browser is given: units, instructions, and the files of the page."""
