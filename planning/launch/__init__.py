"""Launching a draft: its checklist, its estimate and its dry run."""
