"""Files on their way into a study: received, previewed, and imported as items or as a round of judgments."""
