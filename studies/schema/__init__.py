"""The keys of a study document. `study` has the whole, and the other modules its parts."""
