"""The parts of the neural models that import PyTorch."""
