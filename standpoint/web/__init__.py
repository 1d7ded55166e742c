"""What surrounds every request: middleware, limits, error pages and health checks."""
