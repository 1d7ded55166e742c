"""What participants read, in their round's language."""
