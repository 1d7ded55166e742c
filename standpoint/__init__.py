"""Standpoint: collect, measure and publish judgments of stance and opinion."""

__version__ = "0.1.0"
