"""What no restore may undo. It is a file in the data folder, so that it outlasts the database."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from django.conf import settings

from studies.db.locks import file_lock
from studies.models import Study
from studies.pseudonyms import public_name

NAME = "irreversible.json"


@dataclass
class Journal:
    format_version: int = 1
    withdrawals: dict[str, list[str]] = field(default_factory=dict)
    """By study, the pseudonyms."""
    removals: dict[str, dict[str, str]] = field(default_factory=dict)
    """By study, the id of each removed item under the number of its row. An id alone can be used again."""
    retractions: dict[str, str] = field(default_factory=dict)
    """By a release's number and first checksum, the reason."""
    copies: dict[str, str] = field(default_factory=dict)
    """By imported study, the first of its ancestors."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / NAME
        return cls(**json.loads(path.read_bytes())) if path.exists() else cls()

    def withdrawn_from(self, study: Study) -> set[str]:
        return {public_name(study, name) for name in self.withdrawals.get(journal_name(study), ())}

    def withdrawn_from_relatives(self, copy: Study) -> set[str]:
        """From an imported study's ancestors, and from their other copies."""
        others = (name for name, first in self.copies.items() if first == copy.ancestors[0])
        listed = (self.withdrawals.get(name, ()) for name in {*copy.ancestors, *others})
        return {public_name(copy, name) for names in listed for name in names}

    def removed_from(self, study: Study) -> dict[int, str]:
        return {int(row): key for row, key in self.removals.get(journal_name(study), {}).items()}

    def add_withdrawals(self, study: Study, pseudonyms: Iterable[str]) -> None:
        if everyone := self.withdrawn_from(study).union(pseudonyms):
            self.withdrawals[journal_name(study)] = sorted(everyone)

    def add_removals(self, study: Study, items: Iterable[tuple[int, str]]) -> None:
        if rows := {str(row): key for row, key in items}:
            self.removals.setdefault(journal_name(study), {}).update(rows)

    def add_copy(self, copy: Study) -> None:
        self.copies[journal_name(copy)] = copy.ancestors[0]

    def merge(self, other: Self) -> None:
        for study, pseudonyms in other.withdrawals.items():
            self.withdrawals[study] = sorted({*self.withdrawals.get(study, ()), *pseudonyms})
        for study, rows in other.removals.items():
            self.removals.setdefault(study, {}).update(rows)
        self.retractions = other.retractions | self.retractions
        self.copies = other.copies | self.copies


@contextmanager
def open_journal() -> Iterator[Journal]:
    """What the block adds is on the disk when it ends. Transactions wait for this lock, so run no query in it."""
    with file_lock(settings.DATA_DIR / "irreversible.lock"):
        journal = Journal.read(settings.DATA_DIR)
        before = json.dumps(asdict(journal))
        yield journal
        if (after := json.dumps(asdict(journal))) != before:
            draft = settings.DATA_DIR / "irreversible.draft"
            with draft.open("w") as file:
                file.write(after)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(settings.DATA_DIR / NAME)


def journal_name(study: Study) -> str:
    """A slug can be used again once its study is deleted."""
    return f"{study.slug} {study.created.isoformat()}"
