"""A round's random sample of the items, and the record of how it was drawn."""
