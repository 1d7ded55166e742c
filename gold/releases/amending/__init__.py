"""Taking withdrawn people and removed texts out of earlier releases."""
