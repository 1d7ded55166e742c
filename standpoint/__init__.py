"""Standpoint: collect, measure and publish judgments of stance and opinion."""
