"""Labelling a study's items with a trained model."""
