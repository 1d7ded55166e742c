"""What all pages and API routes are built from."""
