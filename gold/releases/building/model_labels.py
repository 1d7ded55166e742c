"""Writing what models said of a round's items."""

from pathlib import Path
from typing import Any

from agreement.labellers.listing import COLUMNS, fair_rows
from gold.releases.model_labels import ENDING
from gold.releases.tables import StoredTable, write_table
from studies.models import Round


def write_model_labels(folder: Path, round: Round) -> tuple[StoredTable | None, list[dict[str, Any]]]:
    """The table, if a model has finished labelling, and an entry for the manifest on each model in it."""
    own = round.study.labellers.filter(round=round.slug, question__in=[one.key for one in round.variables])
    labellers = list(own.exclude(finished=None).order_by("question", "name"))
    if not labellers:
        return None, []
    rows = (row for one in labellers for row in fair_rows(one, texts=False) if row["label"] is not None)
    described = [
        {"model": one.name, "question": one.question, "source": one.source}
        | {
            "cross_fitted": one.about.get("cross_fitted", False),
            **{key: one.about.get(key) for key in ("prompt", "temperature")},
        }
        for one in labellers
    ]
    return write_table(folder, round.slug + ENDING, COLUMNS, rows), described
