"""Guesses at what a table's columns hold."""
