"""Sending items back to those who coded them."""
