"""Who has withdrawn, and which releases held their data."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from studies.models import Study, Withdrawal
from studies.signals import tracing_withdrawals


def with_releases(study: Study, withdrawals: Sequence[Withdrawal]) -> list[dict[str, Any]]:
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
