"""Agreeing and disagreeing with assertions."""
