"""What the columns of a file of predictions may be called."""

from studies.errors import Refusal
from studies.judgments.columns import SYNONYMS
from studies.tables import Table, listing

ITEM = ("item", *SYNONYMS["item"].split(), "id")
LABEL = ("predicted", "prediction", "predicted label", "label", "score", *SYNONYMS["label"].split())
MODEL = ("model", "model name")
CONFIDENCE = ("confidence", "probability")
NO_ANSWER = {"", "NA", "N/A", "NaN", "nan", "null", "NULL", "#N/A"}
"""Unless people have it as a label."""


def label_column(table: Table) -> str:
    """The one with a usual name, or else the only one that has no other role, such as `gpt_stance`."""
    if found := table.find(*LABEL):
        return found
    roles = (ITEM, MODEL, CONFIDENCE, ("text", *SYNONYMS["text"].split()))
    taken = {table.find(name) for names in roles for name in names}
    left = [name for name in table.columns if name not in taken]
    if len(left) != 1:
        raise Refusal(
            f"{table.name} needs a column 'label'. Its columns are {listing(table.columns)}. "
            "Give that name to the one with the model's labels."
        )
    return left[0]
