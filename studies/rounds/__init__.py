"""Opening, running and closing a round."""
