"""What other tools, and Standpoint itself, export. Each format is known by its exact marks."""
