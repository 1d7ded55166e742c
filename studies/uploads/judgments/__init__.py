"""An upload of existing judgments."""
