"""Writing a study, as it stands at one moment, to a file."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from typing import IO

from django.contrib.auth.models import User
from django.db import connection, connections
from django.utils import timezone

from agreement.reports.rounds import read_answers
from crowd.withdrawals.actions import withdraw_again
from gold.curation.rules import basis_of
from gold.formats.streams import file_chunks
from gold.models import Release
from gold.releases.queries import awaiting_amendment, require_files
from gold.releases.tables import described_table
from standpoint.backups.copying import snapshot
from standpoint.transfer.exporting.attributes import identifies, sort_attributes
from standpoint.transfer.format.archive import Writer, writing
from standpoint.transfer.format.cells import Row, line_of
from standpoint.transfer.format.tables import TABLES, ExportedTable
from studies.db.batches import batches
from studies.db.bulk import rows_at_once, stream_rows
from studies.erasure.journal import journal_name
from studies.errors import Conflict
from studies.jobs import Progress
from studies.models import Study
from studies.pseudonyms import public_name
from studies.screens.presenting import shown_order

TRIES = 3
FURTHER = {"assignments": ("unit__items", "unit__round__seed")}
"""What is read with a table's rows, and not written."""


class Overtaken(Conflict):
    """An erasure came while the file was being written."""


@dataclass
class Written:
    erasures: str
    """`erasures_of` the study in the file."""
    notes: list[str]


def erasures_of(study: Study) -> str:
    """It differs once anything is erased that an earlier file of the study may hold."""
    gone = (study.withdrawals, study.removed_items, study.uploads.exclude(undone=None))
    return ".".join(str(rows.count()) for rows in (*gone, study.releases.exclude(retracted=None)))


def require_built(study: Study) -> None:
    if round := study.rounds.filter(building=True).first():
        raise Conflict(
            f"The round “{round.title}” is still taking in items. Export the study when that is done."
        )


def write_study(
    study: Study, file: IO[bytes], progress: Progress, *, recruitment: bool, by_operator: bool = False
) -> Written:
    """Answers keep arriving meanwhile. After an erasure it begins again."""

    def attempt() -> Written:
        erasures = erasures_of(study)
        withdraw_again(study)
        for release in study.releases.filter(retracted=None):
            require_files(release)
        file.seek(0)
        file.truncate()
        with _one_moment(progress) as told, writing(file) as writer:
            notes = Leaving(Study.objects.get(pk=study.pk), recruitment, by_operator).write(writer, told)
        if erasures != erasures_of(study):
            raise Overtaken("People kept withdrawing, or items were removed, during the export. Try again.")
        file.flush()
        os.fsync(file.fileno())
        return Written(erasures, notes)

    for _ in range(TRIES - 1):
        with suppress(Overtaken):
            return attempt()
    return attempt()


@contextmanager
def _one_moment(progress: Progress) -> Iterator[Progress]:
    """A snapshot must write nothing, so the progress goes through a connection of its own."""
    if connection.in_atomic_block:
        yield progress
        return
    with ThreadPoolExecutor(1) as aside, snapshot():
        try:
            yield lambda share: aside.submit(progress, share).result()
        finally:
            aside.submit(connections.close_all)


class Leaving:
    """The method `of_TABLE` changes each of that table's rows on the way out."""

    def __init__(self, study: Study, recruitment: bool, by_operator: bool) -> None:
        self.study, self.recruitment = study, recruitment
        self.notes: list[str] = []
        named = [release for release in study.releases.filter(retracted=None) if _holds_names(release)]
        if not recruitment:
            self.notes += [
                f"{release} was made with names, and keeps its bytes. So the file names its imported annotators."
                for release in reversed(named)
            ]
        self.naming = [] if recruitment else self._naming_attributes()
        self.with_key = self._may_have_key(by_operator, named)
        self.with_names = recruitment and self.with_key
        self.renamed = {} if self.with_names else self._pseudonyms()
        self.bases = self._bases()
        self.researcher = cache(lambda pk: User.objects.get(pk=pk).username)

    def write(self, writer: Writer, progress: Progress) -> list[str]:
        """Returns what the owner should know."""
        study = self.study
        require_built(study)
        if awaiting_amendment(study).filter(release__retracted=None).exists():
            raise Overtaken("A release is still being amended. Try again.")
        tables = [table for table in TABLES if self.recruitment or not table.on_request]
        total, done = sum(table.rows_of(study).count() for table in tables), 0

        def step(rows: int) -> None:
            nonlocal done
            done += rows
            progress(0.9 * done / total)

        for table in tables:
            writer.add(table.path, self._lines(table, step))
        for release in study.releases.filter(retracted=None):
            self._write_files(writer, release)
            progress(0.95)
        writer.finish(
            created=timezone.now().isoformat(),
            ancestors=[*study.ancestors, journal_name(study)],
            recruitment=self.recruitment,
        )
        return self.notes

    def _lines(self, table: ExportedTable, step: Callable[[int], None]) -> Iterator[bytes]:
        yield line_of(table.columns)
        names = [*table.columns, *FURTHER.get(table.name, ())]
        change = getattr(self, f"of_{table.name}", None)
        for batch in batches(stream_rows(table.rows_of(self.study), *names), rows_at_once(table.model, 500)):
            if change:
                rows = [dict(zip(names, cells, strict=True)) for cells in batch]
                for row in rows:
                    change(row)
                yield b"".join(line_of(map(row.get, table.columns)) for row in rows)
            else:
                yield b"".join(map(line_of, batch))
            step(len(batch))

    def _write_files(self, writer: Writer, release: Release) -> None:
        for file in release.files:
            path = f"releases/{release.number}/{file['name']}"
            try:
                same = writer.add(path, file_chunks(release.folder / file["name"])) == file["sha256"]
            except FileNotFoundError:
                same = False
            if not same:
                raise Overtaken(
                    f"{file['name']} of release {release.number} differs from its record. If that lasts, it is "
                    "damaged: retract the release."
                )

    def _may_have_key(self, by_operator: bool, named: list[Release]) -> bool:
        """Studies that are older than keys of their own share one, with which others' pseudonyms could be tested."""
        study = self.study
        holders = Study.objects.filter(pseudonym_key=study.pseudonym_key, first_id=None).exclude(pk=study.pk)
        if all(journal_name(other) in study.ancestors for other in holders):
            return True
        if not (
            study.rounds.filter(imported=True).exists()
            or study.uploads.filter(result__has_key="round").exists()
        ):
            return False
        shared = "The key of this study's pseudonyms also serves other studies on this server"
        ask = "The server's operator can export it with that key, by `standpoint export-study`."
        if by_operator:
            self.notes.append(f"{shared}. The file holds it, so pass it on with care.")
        elif named:
            raise Conflict(f"{shared}, and {named[0]} could not be amended without it. {ask}")
        else:
            self.notes.append(
                f"{shared}, and is left out. In the copy, imported annotators have pseudonyms that their ids "
                f"no longer lead to. {ask}"
            )
        return by_operator

    def _naming_attributes(self) -> list[str]:
        naming, others = sort_attributes(self.study)
        if naming:
            self.notes.append(f"These attributes say who people are, and are left out: {', '.join(naming)}.")
        if others:
            self.notes.append(
                f"The file holds each participant’s own answer or value for: {', '.join(others)}."
            )
        return naming

    def _pseudonyms(self) -> dict[str, str]:
        """For those whom an import has left under their own names, the pseudonyms that releases give them."""
        names = set(self.study.participants.values_list("pseudonym", flat=True))
        renamed = {name: public for name in names if (public := public_name(self.study, name)) != name}
        if twice := names.intersection(renamed.values()):
            raise Conflict(
                f"{min(twice)} was imported once under this pseudonym and once under their name, so their name "
                "cannot be hidden. Export the study with its recruitment table, or undo one of the uploads."
            )
        return renamed

    def _bases(self) -> dict[tuple[int, str], str]:
        """A decision holds a digest of who said what. By round, each current digest under the new names."""
        bases: dict[tuple[int, str], str] = {}
        for round in self.study.rounds.all() if self.renamed else ():
            if decided := set(round.decisions.exclude(basis="").values_list("item", flat=True)):
                answers, rows = read_answers(round, blind=False), defaultdict(list)
                hidden = replace(
                    answers, annotators=[self.renamed.get(one, one) for one in answers.annotators]
                )
                for row, item in enumerate(answers.items):
                    if item in decided:
                        rows[item].append(row)
                bases |= {
                    (round.pk, basis_of(answers, some)): basis_of(hidden, some) for some in rows.values()
                }
        return bases

    def of_study(self, row: Row) -> None:
        row["first_id"] = row["first_id"] or row["id"]
        if not self.with_key:
            row["pseudonym_key"] = None

    def of_images(self, row: Row) -> None:
        row["content"] = bytes(row["content"])

    of_item_images = of_images

    def of_uploads(self, row: Row) -> None:
        """The name of a file of judgments, its layout and its warnings may all name annotators."""
        if "round" in row["result"] and not self.with_names:
            row["choices"] = {"content": "judgments", "add_to": row["choices"].get("add_to")}
            row["result"]["warnings"] = []
            for part, file in row["files"].items():
                file["name"] = ("judgments" if part == "file" else part) + PurePath(file["name"]).suffix

    def of_participants(self, row: Row) -> None:
        name = row["pseudonym"]
        row["pseudonym"] = self.renamed.get(name, name)
        if not self.recruitment:
            row["attributes"] = {
                key: value
                for key, value in row["attributes"].items()
                if key not in self.naming and not identifies(value, name)
            }

    def of_assignments(self, row: Row) -> None:
        """The order on screen follows from the assignment's id, which the copy does not keep."""
        keys = row["unit__items"]
        if len(keys) > 1 and row["revision"] is not None and not (row["shown"] or row["imported"]):
            row["shown"] = shown_order(keys, row["unit__round__seed"], row["id"])

    def of_rulings(self, row: Row) -> None:
        row["by"] = row["by"] and self.researcher(row["by"])

    def of_decisions(self, row: Row) -> None:
        row["basis"] = self.bases.get((row["round"], row["basis"]), row["basis"])

    def of_samples(self, row: Row) -> None:
        row["members"] = bytes(row["members"])

    def of_exchanges(self, row: Row) -> None:
        row["reply"] = bytes(row["reply"])


def _holds_names(release: Release) -> bool:
    if not release.disclosure["names"]:
        return False
    try:
        people = described_table(release.folder, release.manifest["participants"]).cells()
        return any(public_name(release.study, row["annotator"]) != row["annotator"] for row in people)
    except FileNotFoundError:
        raise Overtaken(f"The files of release {release.number} have gone. Try again.") from None
