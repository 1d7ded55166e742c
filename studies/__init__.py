"""Studies, their items and rounds, and the assignment of work to participants."""
