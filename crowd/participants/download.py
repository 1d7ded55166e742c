"""The participants as a table, for their CSV file."""

from collections.abc import Iterator
from typing import Any

from crowd.participants.queries import Profile, RoundWork, all_profiles
from crowd.quality.limits import MEASURES
from studies.assignment.pools import CONDITION
from studies.db.bulk import stream_rows
from studies.models import Study


def participants_table(study: Study) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """Columns, and one row for each participant and round."""
    people = study.participants.all()
    attributes = sorted(
        {name for (theirs,) in stream_rows(people, "attributes") for name in theirs} - {CONDITION}
    )
    tallies = [name for measure in MEASURES for name in (measure.key, f"{measure.key}_of")]
    own = ["annotator", "round", "state", CONDITION, "list", "answered", "skipped", "median_seconds"]
    own += [*tallies, "flags", "exclusion", "simulated"]
    names = {
        name: f"attribute:{name}" if name in own or name.startswith("attribute:") else name
        for name in attributes
    }
    rows = (_row(profile, part, names) for profile in all_profiles(study, people) for part in profile.parts)
    return [*own, *names.values()], rows


def _row(profile: Profile, part: RoundWork, names: dict[str, str]) -> dict[str, Any]:
    person, evidence = profile.participant, part.evidence
    row = {
        "annotator": person.pseudonym,
        "round": part.enrolment.round.slug,
        "state": part.state,
        CONDITION: profile.condition,
        "list": part.list_number,
        "answered": evidence.answered,
        "skipped": evidence.skipped,
        "median_seconds": evidence.median_seconds,
        "flags": " ".join(part.flag_keys),
        "exclusion": person.exclusion,
        "simulated": person.simulated,
    }
    for measure in MEASURES:
        tally = getattr(evidence, measure.key)
        row |= {measure.key: tally.count, f"{measure.key}_of": tally.of}
    # Someone may have brought a new attribute since the columns were named.
    return row | {names[name]: value for name, value in profile.attributes.items() if name in names}
