"""Creating a study and editing its document."""
