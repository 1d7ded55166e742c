"""What a round's rule makes of the answers about each item. The statistics are `agreement.stats`'s."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from agreement.analysis.answers import Answers, refusing
from agreement.analysis.sets import as_given
from gold.follow_ups import set_hidden_aside
from gold.models import Curation
from gold.options import Rule
from gold.shapes import RuleResult, questions_with_gold
from gold.spans import span_identity
from studies.models import Round


def rule_of(round: Round) -> Rule:
    return Rule.model_validate(
        Curation.objects.filter(round=round).values_list("rule", flat=True).first() or {}
    )


def apply_rule(answers: Answers, rule: Rule) -> dict[str, RuleResult]:
    """By item, for those that have an answer."""
    rulings: dict[str, RuleResult] = {}
    for row, item in enumerate(answers.items):
        (rulings.get(item) or rulings.setdefault(item, RuleResult())).rows.append(row)
    with refusing():
        for question in questions_with_gold(answers, rule) if rulings else ():
            question.settle(rulings)
    set_hidden_aside(answers.variables, rulings.values())
    return rulings


def basis_of(answers: Answers, rows: Iterable[int]) -> str:
    """A digest of who said what about one item. It differs once an answer is added, changed or removed."""
    sets = {one.key for one in answers.variables if one.shape.traits.is_set}

    # A question that the codebook gained later changes no answer that lacks it.
    added = {one.key for one in answers.variables if one.first_version > 1}

    def said(row: int) -> list[Any]:
        spans = map(span_identity, answers.spans[row]) if answers.spans else []
        values = [as_given(one[row]) if key in sets else one[row] for key, one in answers.values.items()]
        return [
            answers.annotators[row],
            [value for key, value in zip(answers.values, values, strict=True) if value or key not in added],
            sorted(spans),
            sorted(answers.flags[row]) if answers.flags else [],
        ]

    return digest(sorted(map(said, rows)))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def rule_in_words(rule: dict[str, Any]) -> str:
    share = rule["min_share"]
    if rule["method"] == "dawid_skene":
        least = f", with a score of at least {share:g}" if share else ""
        return f"the Dawid–Skene model{least} (its confidence is a score, and overstates the chance of being right)"
    return "the majority" + (f", with at least {share:.0%} of the votes" if share else "")
