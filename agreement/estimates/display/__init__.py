"""Estimates in words, tables and charts."""
