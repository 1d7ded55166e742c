"""Which items best–worst answers rank against each other, and each one's place among them."""

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, Columns, row_of_cells
from agreement.stats.bws.choices import CodedChoices
from agreement.stats.context import Context
from agreement.stats.inference.permutation import Cells
from agreement.stats.judgments import look_up
from agreement.stats.results import ReportData


def separate_rankings(report: ReportData, choices: CodedChoices, scores: Array, context: Context) -> Columns:
    """Sets the report's `rankings`, and returns the items' columns `ranking` and `rank` if there are several.

    Every set of items that tuples connect has scores around zero, so across sets they say nothing.
    """
    report["rankings"] = []
    seen = np.flatnonzero(choices.shown.sum(axis=0))
    if not len(seen):
        return {}
    linked = sparse.csgraph.connected_components(choices.members.T @ choices.members, directed=False)[1]
    _, first, part = np.unique(linked[seen], return_index=True, return_inverse=True)
    if len(first) < 2:
        return {}
    topics, topic = look_up([choices.items[item] for item in seen], context.topics)
    if topic.min() >= 0 and (topic == topic[first][part]).all() and len(set(topic)) == len(first):
        names = [topics[code] for code in topic[first]]
        said = (
            "Tuples stayed within topics, so each topic is ranked apart. Scores do not compare across topics."
        )
    else:
        names = [f"Set {number}" for number in range(1, len(first) + 1)]
        said = f"The items fall into {len(first):,} sets that no tuple connects. Compare within a set only."
    report["warnings"].append(said)
    report["rankings"] = sorted(names, key=lambda name: (len(name) * name.startswith("Set "), name))
    ranking, rank = np.full((2, len(choices.items)), None, dtype=object)
    ranking[seen], rank[seen] = np.array(names, dtype=object)[part], _ranks(part, scores[seen]).tolist()
    return {"ranking": ranking, "rank": rank}


def _ranks(part: Array, scores: Array) -> Array:
    """From 1 within each part. Equal scores share the better rank."""
    place = np.unique(-np.nan_to_num(scores).round(12), return_inverse=True)[1]
    key = part * len(part) + place
    ordered = np.sort(key)
    return np.searchsorted(ordered, key) - np.searchsorted(ordered, part * len(part)) + 1


def shown_cells(choices: CodedChoices, per_answer: sparse.csr_array) -> Cells:
    """For each person and item that they saw: the mean over its appearances."""
    shown = choices.by_person(choices.shown)
    person = row_of_cells(shown)
    own = choices.by_person(per_answer)[person, shown.indices] / shown.data if shown.nnz else np.zeros(0)
    return Cells(shown.indices, person, sparse.csr_array(own[:, None]))
