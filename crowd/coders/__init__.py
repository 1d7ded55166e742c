"""What an invited coder has besides the screen: a home page, all their answers, and marks for discussion."""
