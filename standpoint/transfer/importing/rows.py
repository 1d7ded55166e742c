"""Writing a file's rows into a hidden study, under new ids, in short transactions."""

import secrets
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO

from django.db import DataError, IntegrityError

from agreement.analysis.options import ReportOptions
from crowd.models import Order
from gold.models import NO_CURATOR
from gold.options import Rule
from standpoint.transfer.format.archive import Reader
from standpoint.transfer.format.cells import BadRow, Row, for_database, read_rows
from standpoint.transfer.format.tables import TABLES, ExportedTable
from studies.codes import digest_of, new_code, new_key
from studies.db.batches import batches
from studies.db.bulk import insert_rows, refresh_statistics
from studies.db.cursor import write_cursor
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.images.encoding import BadImage, require_encoded
from studies.jobs import Progress
from studies.models import Round, Study
from studies.schema.study import MAX_ROUNDS, RoundDocument
from studies.screens.instructions import add_image
from studies.tables.limits import MEGABYTE
from studies.uploads.choices import Choices
from surveys.models import Decision as Review

ROWS_AT_ONCE, BYTES_AT_ONCE = 2000, 2 * MEGABYTE
MOST_RESEARCHERS = 1000
MARK = " (imported)"
"""No account's name has a space, so nobody here can be taken for someone who bears this."""


class Ids:
    """A table's ids in the file and here. Both ascend, so rows keep their order, and each costs 16 bytes."""

    def __init__(self, table: str) -> None:
        self.table, self.theirs, self.ours = table, array("q"), array("q")

    def add(self, theirs: int) -> None:
        if self.theirs and theirs <= self.theirs[-1]:
            raise BadRow("Its id is not above that of the row before.")
        self.theirs.append(theirs)

    def get(self, theirs: int) -> int | None:
        place = bisect_left(self.theirs, theirs)
        return self.ours[place] if place < len(self.ours) and self.theirs[place] == theirs else None

    def __getitem__(self, theirs: int) -> int:
        if (ours := self.get(theirs)) is None:
            raise BadRow(f"It refers to row {theirs} of {self.table}, which the file does not have.")
        return ours


class Arriving:
    """The method `of_TABLE` changes each of that table's rows on the way in, or returns True if it has stored it."""

    def __init__(self, reader: Reader, study: Study) -> None:
        self.reader, self.study = reader, study
        self.ids = {table.name: Ids(table.name) for table in TABLES}
        self.states: dict[int, str] = {}
        """By the file's id of a round. Until all rows are there it is a draft, which no chore looks at."""
        self.reports: dict[int, ReportOptions] = {}
        self.rulings: dict[str, list[int]] = defaultdict(list)
        """By researcher, the file's ids."""
        self._merged: dict[int, int] = {}
        self._line = 0

    def write(self, progress: Progress) -> None:
        tables = [table for table in TABLES if table.path in self.reader.members]
        total, done = sum(self.reader.members[table.path].file_size for table in tables), 0
        for table in tables:
            try:
                for size in self._write_table(table):
                    done += size
                    progress(done / total)
            except Refusal as refusal:
                raise self.reader.damaged(f"{table.path}, line {self._line}: {refusal}") from None
            except (IntegrityError, DataError, ValueError, OverflowError):
                raise self.reader.damaged(
                    f"{table.path} repeats a row, or has values that do not fit, at or before line {self._line}."
                ) from None
            if self.ids[table.name].ours:
                refresh_statistics(table.model)
        if not self.study.document:
            raise self.reader.damaged("It has no study document.")
        self._merge_reviews()

    def _write_table(self, table: ExportedTable) -> Iterator[int]:
        """Yields the bytes behind each batch."""
        ids, change = self.ids[table.name], getattr(self, f"of_{table.name}", None)
        links = [
            (name, self.ids[other.name]) for name, other in table.references.items() if other is not table
        ]
        batch: list[Row] = []
        size = 0
        for row, length in read_rows(table, self._lines(table)):
            ids.add(row["id"])
            for name, others in links:
                if row[name] is not None:
                    row[name] = others[row[name]]
            if not (change and change(row)):
                batch.append(row)
            size += length
            if len(batch) >= ROWS_AT_ONCE or size >= BYTES_AT_ONCE:
                self._insert(table, batch)
                yield size
                batch, size = [], 0
        self._insert(table, batch)
        yield size

    def _lines(self, table: ExportedTable) -> Iterator[bytes]:
        self._line = 1
        for self._line, line in enumerate(self.reader.lines(table.path), 1):  # noqa: B020
            yield line

    def _insert(self, table: ExportedTable, batch: list[Row]) -> None:
        if batch:
            names = [name for name in batch[0] if name != "id"]
            rows = list(map(for_database(table, names), batch))
            with write_cursor() as cursor:
                self.ids[table.name].ours.extend(
                    insert_rows(cursor, table.model, names, rows, study=self.study.pk)
                )

    def _merge_reviews(self) -> None:
        ids = self.ids["reviews"]
        try:
            merged = [Review(pk=ids[one], into_id=ids[into]) for one, into in self._merged.items()]
        except BadRow as fault:
            raise self.reader.damaged(f"tables/reviews.jsonl: {fault}") from None
        for some in batches(merged, 500):
            with write_cursor():
                Review.objects.bulk_update(some, ["into"])

    def of_study(self, row: Row) -> bool:
        if self.study.document:
            raise BadRow("A file holds one study.")
        row["pseudonym_key"] = row["pseudonym_key"] or new_key()
        row["first_id"] = row["first_id"] or row["id"]
        Study.objects.filter(pk=self.study.pk).update(**{name: row[name] for name in row.keys() - {"id"}})
        self.study.refresh_from_db()
        return True

    def of_images(self, row: Row) -> bool:
        add_image(self.study, row["name"], BytesIO(row["content"]))
        return True

    def of_item_images(self, row: Row) -> None:
        try:
            require_encoded(row["content"])
        except BadImage as fault:
            raise BadRow(f"The image {fault}.") from None

    def of_uploads(self, row: Row) -> None:
        validated(Choices, row["choices"])
        if "file" not in row["files"]:
            raise BadRow("The upload has no file.")
        row["code"] = new_code()

    def of_items(self, row: Row) -> None:
        if given := row["given"]:
            given["upload"] = self.ids["uploads"][given["upload"]]

    def of_rounds(self, row: Row) -> None:
        if len(self.states) == MAX_ROUNDS:
            raise BadRow(f"A study has {MAX_ROUNDS} rounds at most.")
        spec, state = validated(RoundDocument, row["document"]), row["state"]
        self.states[row["id"]] = Round.State.PAUSED if state == Round.State.OPEN else state
        row.update(slug=spec.slug, document=spec.model_dump(mode="json"), state="draft", join_code=new_code())

    def of_participants(self, row: Row) -> None:
        row["digest"] = new_key()

    def of_browsers(self, row: Row) -> None:
        # A note may have gone with its item.
        row.update(digest=new_key(), notes=list(filter(None, map(self.ids["notes"].get, row["notes"]))))

    def of_rulings(self, row: Row) -> None:
        if name := row.pop("by"):
            self.rulings[_marked(name)].append(row["id"])
        if len(self.rulings) > MOST_RESEARCHERS:
            raise BadRow(f"Exclusions may come from {MOST_RESEARCHERS:,} researchers at most.")

    def of_reviews(self, row: Row) -> None:
        row["key"] = f"{row['assignment']}-{row['key'].rpartition('-')[2][:10]}"
        if (into := row.pop("into")) is not None:
            self._merged[row["id"]] = into

    def of_reports(self, row: Row) -> bool:
        self.reports[row["round"]] = validated(ReportOptions, row["options"])
        return True

    def of_curations(self, row: Row) -> None:
        validated(Rule, row["rule"])

    def of_decisions(self, row: Row) -> None:
        if row["curator"] != NO_CURATOR:
            row["curator"] = _marked(row["curator"])

    def of_releases(self, row: Row) -> None:
        # No job has a negative id.
        row["job"] = -1 - secrets.randbits(62)

    def of_model_annotators(self, row: Row) -> None:
        """A trained model goes by its id, which one that is trained here may get too."""
        if row["model"].startswith("trained:"):
            row.update(model=_marked(row["model"]), digest=digest_of(row["digest"]))

    def of_labellers(self, row: Row) -> None:
        if row["origin"].startswith("trained:"):
            row["origin"] = _marked(row["origin"])

    def of_label_blocks(self, row: Row) -> None:
        size = len(row["values"])
        if len(row["confidences"]) != size or any(place >= size for place, *_ in row["learned"]):
            raise BadRow("Its lists are not about the same items.")

    def of_recruits(self, row: Row) -> None:
        row["secret"] = new_code()

    def of_orders(self, row: Row) -> None:
        row["confirmed_by"] = row["confirmed_by"] and _marked(row["confirmed_by"])
        if row["state"] == Order.State.QUOTED:
            raise BadRow("An order that nobody has confirmed does not move.")
        if row["state"] in (Order.State.CONFIRMED, Order.State.SENT):
            row.update(
                state=Order.State.UNKNOWN.value,
                message="It was under way when the study was exported. Check on Prolific whether it was paid.",
            )


def _marked(name: str) -> str:
    return name.removesuffix(MARK)[: 150 - len(MARK)] + MARK
