"""How the time and memory of each step grow with a study."""
