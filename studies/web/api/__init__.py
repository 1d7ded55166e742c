"""What the API's routes are built from."""
