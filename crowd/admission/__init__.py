"""A participant's way into a round and out of it."""
