"""Who appears in a release, and what may be told about them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from agreement import stats
from gold.options import SMALLEST_GROUP, ReleaseOptions
from gold.releases.disclosure import Names, withheld_attributes
from gold.releases.tables import StoredTable, write_table
from studies.models import Study

NAME, ATTRIBUTE = "study.participants", "attribute:"
People = Mapping[str, Mapping[str, object]]
"""Each person's attributes."""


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
    return write_table(folder, NAME, columns, rows), warnings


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
