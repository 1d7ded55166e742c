"""A worker claims jobs and vouches for them in its main process, and does each in a process of its own."""
