"""Removing items, and undoing the uploads that brought them."""
