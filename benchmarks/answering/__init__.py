"""What an answer costs. Run `python -m benchmarks.answering --help`."""
