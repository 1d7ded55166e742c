"""Templates, styles and ES modules."""
