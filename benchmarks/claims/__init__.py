"""How often the sentences of reports are false, on simulated people. See docs/reference/accuracy.md."""
