"""What the columns of a file of predictions may be called."""

from studies.judgments.columns import SYNONYMS

ITEM = ("item", *SYNONYMS["item"].split(), "id")
LABEL = ("predicted", "prediction", "predicted label", "label", "score", *SYNONYMS["label"].split())
MODEL = ("model", "model name")
CONFIDENCE = ("confidence", "probability")
NO_ANSWER = {"", "NA", "N/A", "NaN", "nan", "null", "NULL", "#N/A"}
"""Unless people have it as a label."""
