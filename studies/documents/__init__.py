"""The study document: its sections, how it is read, and which edits are safe."""
