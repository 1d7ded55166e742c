"""What a release tells about people: their names, their attributes, and what anyone typed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from agreement import stats
from agreement.analysis.answers import Answers
from crowd.models import Ruling
from gold.options import SMALLEST_GROUP, ReleaseOptions
from gold.releases.tables import StoredTable, write_table
from studies.kinds.questions import Text
from studies.models import Study
from studies.pseudonyms import public_name

BY_A_LIMIT, BY_A_RESEARCHER = "quality_limit", "by_researcher"
PARTICIPANTS, ATTRIBUTE = "study.participants", "attribute:"
People = Mapping[str, Mapping[str, object]]
"""Each person's attributes."""


class Names:
    """Called with a participant's name in the study, it gives their name in the release."""

    def __init__(self, study: Study, options: ReleaseOptions) -> None:
        self.study, self.as_they_are = study, options.names
        self.given: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        if name not in self.given:
            self.given[name] = name if self.as_they_are else public_name(self.study, name)
        return self.given[name]

    def undone(self, answers: Answers) -> Answers:
        """Under the study's own names, which the curators' decisions were made on."""
        own = {released: name for name, released in reversed(self.given.items())}
        return replace(answers, annotators=[own[name] for name in answers.annotators])


def released_exclusions(
    exclusions: Iterable[dict[str, Any]], names: Names, options: ReleaseOptions
) -> list[dict[str, Any]]:
    """A report's excluded people, with a category in place of the reason unless free text is chosen."""
    listed = sorted(exclusions, key=lambda one: one["annotator"])
    if options.free_text or not listed:
        return listed
    rulings = Ruling.objects.filter(participant__study=names.study).order_by("id")
    automatic = {
        names(name): flag for name, flag in rulings.values_list("participant__pseudonym", "automatic")
    }
    return [
        one | {"reason": BY_A_LIMIT if automatic.get(one["annotator"]) else BY_A_RESEARCHER} for one in listed
    ]


def hide_curators(rows: Iterable[dict[str, Any]], options: ReleaseOptions) -> None:
    """Empty their names and their notes in the gold's or the left-out items' rows, each unless it is chosen."""
    for row in rows:
        if not options.names:
            row["curator"] = ""
        if not options.free_text:
            row["detail" if row.get("reason") == "excluded" else "note"] = ""


def withheld_attributes(study: Study, options: ReleaseOptions) -> list[str]:
    """The chosen attributes that stay empty, because people typed them into the questionnaire."""
    if options.free_text or not options.attributes:
        return []
    typed = {question.key for question in study.spec.questionnaire if isinstance(question, Text)}
    return [name for name in options.attributes if name in typed]


def write_participants(
    folder: Path,
    study: Study,
    judgments: Mapping[str, int],
    excluded: Mapping[str, str],
    options: ReleaseOptions,
) -> tuple[StoredTable, list[str]]:
    """Returns the table, and warnings of the attributes that it leaves empty."""
    names, attributes = Names(study, options), options.attributes
    people = {
        names(name): (simulated, known)
        for name, simulated, known in study.participants.values_list("pseudonym", "simulated", "attributes")
    }
    counted = {name: people.get(name, (False, {}))[1] for name in judgments}
    shown, warnings = shown_attributes(study, counted, options)
    columns = {"annotator": "text", "judgments": "integer", "simulated": "boolean", "excluded": "text"}
    columns |= {ATTRIBUTE + name: "text" for name in attributes}
    rows = (
        [
            name,
            judgments.get(name, 0),
            name in people and people[name][0],
            excluded.get(name),
            *shown.get(name, [""] * len(attributes)),
        ]
        for name in sorted({*judgments, *excluded})
    )
    return write_table(folder, PARTICIPANTS, columns, rows), warnings


def shown_attributes(
    study: Study, people: People, options: ReleaseOptions
) -> tuple[dict[str, list[str]], list[str]]:
    """Each person's values of the chosen attributes, and a sentence on each attribute that loses some."""
    withheld, minimum = withheld_attributes(study, options), options.min_group
    allowed = {name: {key: known[key] for key in known.keys() - withheld} for name, known in people.items()}
    shown = without_small_groups(allowed, options.attributes, minimum)
    warnings = [f"The attribute “{name}” is left empty, because it is free text." for name in withheld]
    for place, attribute in enumerate(options.attributes):
        having = [name for name, known in allowed.items() if known.get(attribute) not in (None, "")]
        if lost := sum(not shown[name][place] for name in having):
            whom = "everyone" if lost == len(having) else f"{lost:,} of {len(having):,} people"
            warnings.append(
                f"The attribute “{attribute}” is left empty for {whom}, because it would pick out fewer than "
                f"{minimum:,} people (min_group)."
            )
    return shown, warnings


def without_small_groups(
    people: People, attributes: Sequence[str], minimum: int = SMALLEST_GROUP
) -> dict[str, list[str]]:
    """Each person's values, blanked until no combination of them picks out fewer people than the minimum.

    The attributes that come first lose the least.
    """
    shown: dict[str, list[str]] = {name: [] for name in people}
    for attribute in attributes:
        alike = defaultdict(list)
        for name, values in shown.items():
            alike[tuple(values)].append(name)
        for names in alike.values():
            given = {
                name: str(value) for name in names if (value := people[name].get(attribute)) not in (None, "")
            }
            hidden = stats.groups_to_suppress(Counter(given.values()), len(names), minimum)
            for name in names:
                shown[name].append("" if given.get(name, "") in hidden else given.get(name, ""))
    return shown
