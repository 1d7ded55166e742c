"""The models that need no PyTorch, and the learners that they are built from."""
