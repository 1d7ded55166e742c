"""Who appears in a release, and what may be told about them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from gold.releases.tables import StoredTable, write_table
from studies.models import Study

NAME = "study.participants"


def write_participants(
    folder: Path,
    study: Study,
    judgments: Mapping[str, int],
    excluded: Mapping[str, str],
    attributes: Sequence[str],
) -> StoredTable:
    people = {
        name: (simulated, known)
        for name, simulated, known in study.participants.values_list("pseudonym", "simulated", "attributes")
    }
    shown = without_small_groups({name: people.get(name, (False, {}))[1] for name in judgments}, attributes)
    columns = {"annotator": "text", "judgments": "integer", "simulated": "boolean", "excluded": "text"}
    columns |= {f"attribute:{name}": "text" for name in attributes}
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
    return write_table(folder, NAME, columns, rows)


def without_small_groups(
    people: Mapping[str, Mapping[str, object]], attributes: Sequence[str]
) -> dict[str, list[str]]:
    """Each person's values, blanked until no combination of them picks out fewer than five people.

    The attributes that come first lose the least.
    """
    from agreement.stats import groups_to_suppress

    shown: dict[str, list[str]] = {name: [] for name in people}
    for attribute in attributes:
        alike = defaultdict(list)
        for name, values in shown.items():
            alike[tuple(values)].append(name)
        for names in alike.values():
            given = {
                name: str(value) for name in names if (value := people[name].get(attribute)) not in (None, "")
            }
            hidden = groups_to_suppress(Counter(given.values()), len(names))
            for name in names:
                shown[name].append("" if given.get(name, "") in hidden else given.get(name, ""))
    return shown
