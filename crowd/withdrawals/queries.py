"""Who has withdrawn, and which releases held their data."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from studies.models import Study, Withdrawal
from studies.signals import tracing_withdrawals


class TracedWithdrawal(TypedDict):
    participant: str
    created: datetime
    releases: list[int]
    """Those that held their data."""


def with_releases(study: Study, withdrawals: Sequence[Withdrawal]) -> list[TracedWithdrawal]:
    """Each withdrawal with the numbers of the releases that held the person's data."""
    held = defaultdict(list)
    replies: list[tuple[Any, Any]] = tracing_withdrawals.send(Study, study=study)
    for _, releases in replies:
        for number, pseudonyms in sorted(releases.items()):
            for pseudonym in pseudonyms:
                held[pseudonym].append(number)
    return [
        {"participant": one.pseudonym, "created": one.created, "releases": held[one.pseudonym]}
        for one in withdrawals
    ]
