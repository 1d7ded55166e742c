"""Participants' attributes that say who they are, and so move only with the recruitment table."""

import re
from collections import Counter, defaultdict

from studies.db.bulk import stream_rows
from studies.models import Study
from studies.uploads.erasing import SHORTEST_NAME
from studies.uploads.judgments.annotators import PLATFORM_ID

NAMING = re.compile(
    r"name|\bnom\b|nombre|mail|phone|telefon|address|adresse|contact|kontakt|iban", re.IGNORECASE
)
ADDRESS = re.compile(r"[^@\s]@[^@\s]+\.\w")


def sort_attributes(study: Study) -> tuple[list[str], list[str]]:
    """Those that are called like a name or a contact and that most people have to themselves, and the others."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for (attributes,) in stream_rows(study.participants.all(), "attributes"):
        for key, value in attributes.items():
            values[key][value] += 1
    naming = {key for key, held in values.items() if NAMING.search(key) and 2 * len(held) > held.total()}
    return sorted(naming), sorted(values.keys() - naming)


def identifies(value: str, name: str) -> bool:
    """A link or a file of attributes may have brought an address or a platform's id under any key."""
    if PLATFORM_ID.fullmatch(value) or ADDRESS.search(value):
        return True
    return len(name) >= SHORTEST_NAME and value == name
