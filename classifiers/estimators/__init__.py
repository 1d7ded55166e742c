"""The bundled estimators, with no Django."""
