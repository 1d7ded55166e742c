"""Working with the database in bulk, and at speed."""
