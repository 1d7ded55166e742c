"""Researchers: their accounts, signing in, API tokens, the members of studies, and the audit log."""
