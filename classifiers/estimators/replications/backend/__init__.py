"""The parts of the replications that import PyTorch."""
