"""The pages of researchers and participants."""
