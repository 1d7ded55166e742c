"""Quality against judgments, for adaptive and fixed designs."""
