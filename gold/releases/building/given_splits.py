"""The splits that items bring with them, in a column called `split`."""

from studies.db.bulk import stream_rows
from studies.items.splits import SPLIT_COLUMNS, split_named
from studies.models import Study
from studies.tables import column_key


def official_splits(study: Study) -> dict[str, str]:
    """By item. One whose cell names no split is left out."""
    names = [name for name in study.item_columns if column_key(name) in SPLIT_COLUMNS]
    rows = stream_rows(study.items, "key", "columns") if names else ()
    return {
        key: split for key, columns in rows for name in names if (split := split_named(columns.get(name)))
    }
