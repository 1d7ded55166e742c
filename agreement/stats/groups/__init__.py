"""Groups of participants: comparing them, weighting them, and keeping small ones private."""
