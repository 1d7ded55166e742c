"""Where participants come from, who they are, and what they are paid."""
