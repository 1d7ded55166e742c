"""Places that nobody who has joined a round can fill, and doing without them."""
