"""What a report says of a codebook that changed, and of recoding."""

from typing import Any

from django.db.models import Count, Q

from studies.codebook.queries import versions_of
from studies.codebook.versions import amendment_in_words
from studies.models import Round
from studies.observations import blind_answers


def codebook_history(round: Round, surplus: bool) -> dict[str, Any]:
    """Empty if neither happened. The counts are of the answers behind the report."""
    if round.codebook_version == 1 and not round.recoding:
        return {}
    given = blind_answers(round, surplus=surplus)
    counts = given.values_list("codebook_version").annotate(
        Count("id"), again=Count("id", filter=Q(recoded=True))
    )
    answers = {version: count for version, count, _ in counts}
    return {
        "only_version": round.as_given or None,
        "versions": [
            {
                "version": one["version"],
                "changes": list(map(amendment_in_words, one["changes"])),
                "answers": answers.get(one["version"], 0),
            }
            for one in versions_of(round)
        ],
        "recoded": sum(again for *_, again in counts),
    }
