"""The audit log of what researchers change and download."""
