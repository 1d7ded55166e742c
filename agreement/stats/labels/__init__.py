"""Labels and ratings."""
