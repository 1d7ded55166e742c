"""The REST API's shared parts, and its routes for studies, rounds, jobs and work."""
