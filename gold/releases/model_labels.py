"""The table of what models said of a round's items. It is apart from everything that people said."""

from typing import Any

ENDING = ".model-labels"
SOURCES = {
    "uploaded": "made elsewhere",
    "bundled": "bundled with Standpoint",
    "trained": "trained in the study",
    "connected": "a language model",
}


def in_words(model: dict[str, Any]) -> str:
    """One of the manifest's entries."""
    how = SOURCES[model["source"]] + ", cross-fitted on people's labels" * model["cross_fitted"]
    return f"{model['model']} on “{model['question']}” ({how})"
