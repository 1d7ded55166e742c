"""Training the bundled classifiers on releases and files."""
