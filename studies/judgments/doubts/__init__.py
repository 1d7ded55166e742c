"""Where the data contradict a proposed layout. A doubt is raised only about what the user has left open."""
