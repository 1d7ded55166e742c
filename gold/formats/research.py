"""The files of the field's own scripts: SemEval-2016 Task 6, NRC best–worst scaling, and the agreement matrix."""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

from gold.formats.streams import Chunks, text_chunks
from gold.formats.tabular import rows_in
from gold.releases.building.judgments import tuple_columns
from gold.releases.queries import ReleasedRound
from studies.errors import Conflict
from studies.tables.writing import csv_lines

SEMEVAL_LABELS = {"favor": "FAVOR", "against": "AGAINST", "none": "NONE", None: "UNKNOWN"}
NEEDS_QUOTING = re.compile(r'[\t\r\n]|^"')
VOTES = {"pass": 0, "agree": 1, "disagree": 2}
CELLS = ("0", "1", "-1")


def as_semeval(round: ReleasedRound, split: str | None = None) -> Chunks:
    """Unquoted like the task's files, unless a text could not be read back from that."""

    def rows() -> Iterator[list[str]]:
        yield ["ID", "Target", "Tweet", "Stance"]
        for row in rows_in(round.gold, split):
            label = SEMEVAL_LABELS.get(row["label"], row["label"])
            yield [row["item"], row["target"] or "", row["text"] or "", label]

    quoted = any(NEEDS_QUOTING.search(cell) for row in rows() for cell in row)
    return text_chunks(_quoted(row) if quoted else "\t".join(row) + "\r\n" for row in rows())


def _quoted(row: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, dialect="excel-tab").writerow(row)
    return line.getvalue()


def as_nrc_annotations(round: ReleasedRound) -> Chunks:
    items = tuple_columns(round.judgments)
    header = [*(name.capitalize() for name in items), "BestItem", "WorstItem", "Annotator"]
    columns = [*items, "best", "worst", "annotator"]
    return text_chunks(csv_lines(header, ([row[name] for name in columns] for row in round.judgments.rows())))


def as_nrc_tuples(round: ReleasedRound) -> Chunks:
    """Each tuple that was answered, once."""
    items = tuple_columns(round.judgments)
    return _tab_separated(
        dict.fromkeys(tuple(filter(None, map(row.get, items))) for row in round.judgments.rows())
    )


def as_nrc_scores(round: ReleasedRound) -> Chunks:
    scores = [(row["item"], row[str(round.score)]) for row in round.gold.rows() if row["judgments"]]
    return _tab_separated((item, str(score)) for item, score in sorted(scores, key=lambda pair: -pair[1]))


def _tab_separated(rows: Iterable[tuple[str, ...]]) -> Chunks:
    lines = []
    for row in rows:
        if awkward := next((cell for cell in row if re.search(r"[\t\r\n]", cell)), None):
            raise Conflict(f"This format cannot hold the id {awkward!r}, which has a tab or a line break.")
        lines.append("\t".join(row) + "\n")
    return text_chunks(lines)


def as_matrix(round: ReleasedRound) -> Chunks:
    """A row for each participant and a column for each item: 1, −1, 0 for a pass, and empty if not asked."""
    place = {row["item"]: index for index, row in enumerate(round.gold.rows())}
    votes: dict[str, array[int]] = defaultdict(lambda: array("L"))
    for row in round.judgments.rows():
        if row["item"] in place:
            votes[row["annotator"]].append(place[row["item"]] * len(VOTES) + VOTES[row["label"]])

    def rows() -> Iterator[list[str]]:
        for annotator in sorted(votes):
            cells = [""] * len(place)
            for code in votes[annotator]:
                cells[code // len(VOTES)] = CELLS[code % len(VOTES)]
            yield [annotator, *cells]

    return (line.encode() for line in csv_lines(["annotator", *place], rows()))
