"""How well a model does on examples that it was not trained on. It starts in `evaluating`."""
