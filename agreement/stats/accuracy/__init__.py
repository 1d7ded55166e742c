"""How often a model gives the gold label, and which of two does so more often."""
