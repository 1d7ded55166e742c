"""The fields in which a researcher types a population's shares, in percent."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict

from agreement.analysis.options import Shares
from agreement.reports.rounds import attribute_values
from studies.attribute_names import AttributeNames
from studies.errors import Refusal
from studies.models import Round

MOST_VALUES = 20
FIELDS = ("share_attribute", "share_value", "share")


def share_fields(
    round: Round, attributes: list[str], shares: Shares, posted: QueryDict
) -> Iterator[dict[str, Any]]:
    """For each attribute with a few values, a field for each. What was typed and refused is shown again."""
    names, typed = AttributeNames(round.study), {(name, value): text for name, value, text in _typed(posted)}
    for name, known in attribute_values(round, attributes).items():
        own = shares.get(name, {})
        spelled = {value.casefold(): value for value in [*sorted(set(known.values())), *own]}
        if not own and not 1 < len(spelled) <= MOST_VALUES:
            continue
        scale = 100 if sum(own.values()) < 2 else 1
        percent = {value: f"{scale * share:g}" for value, share in own.items()}
        values = [
            {
                "value": value,
                "name": names.answer(name, value),
                "percent": typed.get((name, value), percent.get(value, "")),
            }
            for value in spelled.values()
        ]
        yield {"attribute": name, "name": names.question(name), "values": values}


def typed_shares(posted: QueryDict) -> Shares:
    shares: Shares = {}
    for name, value, text in _typed(posted):
        if text := text.strip():
            try:
                percent = float(text.removesuffix("%").replace(",", "."))
            except ValueError:
                raise Refusal(f"The share of “{value}” must be a number of percent, not “{text}”.") from None
            shares.setdefault(name, {})[value] = percent
    return shares


def _typed(posted: QueryDict) -> Iterator[tuple[str, ...]]:
    return zip(*map(posted.getlist, FIELDS), strict=False)
