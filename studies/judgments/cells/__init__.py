"""What single cells say: ids, labels, missing values, scales and spans."""
