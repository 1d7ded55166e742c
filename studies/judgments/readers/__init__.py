"""Applying a layout to a long, a wide or a best–worst table."""
