"""The annotators of a file as participants of a study."""

import re
from dataclasses import dataclass, field

from studies.errors import Refusal, or_missing
from studies.judgments import Judgments
from studies.judgments.columns import SYNONYMS
from studies.judgments.readers.long import SOLE_ANNOTATOR
from studies.kinds.adoption import UNNAMED
from studies.models import Participant, Study, Upload
from studies.pseudonyms import pseudonym_for
from studies.tables import column_key, read_table, shorten

MAX_NAME_LENGTH = 200
# An MTurk worker, a Prolific participant, an e-mail address.
PLATFORM_ID = re.compile(r"A(?=.*\d)[0-9A-Z]{9,20}|[0-9a-f]{24}|[^@\s]+@[^@\s]+\.\w+")
QUOTED = re.compile(r"(?<!\w)'([^']+)'")
PLATFORM_COLUMNS = ("workerid", "prolificpid")


@dataclass
class Annotators:
    names: dict[str, str]
    """By the file's id for each annotator, the pseudonym in the study."""
    replaced: bool
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    """By pseudonym."""
    warnings: list[str] = field(default_factory=list)

    def without_ids(self, message: str) -> str:
        """Messages quote columns and annotators."""
        quoted = {shorten(name): pseudonym for name, pseudonym in self.names.items()} if self.replaced else {}
        return QUOTED.sub(lambda match: f"'{quoted.get(match[1], match[1])}'", message)


def imported_participant(study: Study, annotator: str) -> Participant:
    """The person behind an id that an import replaced."""
    participant = study.participants.filter(pseudonym=pseudonym_for(study, annotator)).first()
    return or_missing(participant, "No imported annotator had this id.")


def find_people(upload: Upload, judgments: Judgments, replace: bool | None) -> Annotators:
    ids = list(dict.fromkeys(judgments.annotators))
    if not len(judgments):
        return Annotators({}, False)
    if not ids:
        note = "The file names no annotators, so the round has one participant, “unnamed”, for all of them."
        return Annotators({UNNAMED: UNNAMED}, False, warnings=[note])
    if replace is None:
        replace = _are_from_a_platform(judgments, ids)
    replace = replace and ids != [SOLE_ANNOTATOR] and not judgments.anonymous
    people = Annotators(
        {name: pseudonym_for(upload.study, name) if replace else name for name in ids}, replace
    )
    if long := [name for name in people.names.values() if len(name) > MAX_NAME_LENGTH]:
        raise Refusal(
            f"The annotator “{shorten(long[0])}” has more than {MAX_NAME_LENGTH} characters. Is that the right column?"
        )
    columns = dict(judgments.attributes)
    if "participants" in upload.files:
        columns |= _read_attributes(upload, ids, people)
    for column, values in columns.items():
        if replace and any(map(PLATFORM_ID.fullmatch, values.values())):
            people.warnings.append(f"The column '{shorten(column)}' identifies people, and was left out.")
            continue
        for name, value in values.items():
            if name in people.names and value.strip():
                people.attributes.setdefault(people.names[name], {})[column] = value.strip()
    return people


def _are_from_a_platform(judgments: Judgments, ids: list[str]) -> bool:
    named = [column_key(column) for column in judgments.mapping.get("annotator", [])]
    by_format = judgments.format.startswith("MTurk") or any(column in PLATFORM_COLUMNS for column in named)
    return by_format or any(map(PLATFORM_ID.fullmatch, ids))


def _read_attributes(upload: Upload, annotators: list[str], people: Annotators) -> dict[str, dict[str, str]]:
    usual = [*SYNONYMS["annotator"].split(), "id"]
    table = read_table(*upload.file("participants"), expect=usual)
    key = table.find(*usual) or table.require("annotator")
    rows: dict[str, int] = {}
    for row, name in enumerate(map(str.strip, table.column(key))):
        if rows.setdefault(name, row) != row:
            raise Refusal(f"{table.where(row)}: the annotator “{shorten(name)}” is listed twice.")
    missing = [name for name in annotators if name not in rows]
    if len(missing) == len(annotators):
        raise Refusal(f"{table.name} lists none of the annotators in its column '{key}'.")
    people.warnings += table.warnings
    if missing:
        people.warnings.append(f"Annotators that {table.name} does not list: {len(missing):,}.")
    attributes = [column for column in table.columns if column != key]
    return {column: dict(zip(rows, table.column(column), strict=True)) for column in attributes}
