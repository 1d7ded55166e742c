"""A participant takes back all that they gave."""
