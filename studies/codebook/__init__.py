"""A round's labels and questions, as they change after it has opened."""
