"""A study's items: importing, choosing and browsing them."""
