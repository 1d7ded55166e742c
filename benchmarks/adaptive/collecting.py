"""A crowd at work on a real round: the product joins, leases, stores and plans."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction

from benchmarks.adaptive.crowds import PEOPLE, Crowd, Judgment, numbers
from planning.adaptive.tasks import plan_wave
from studies.answering.answers import Submission
from studies.answering.exchange import next_work, submit_answer
from studies.answering.joining import join_round
from studies.assignment.budgets import budget_of, is_adaptive
from studies.models import Round
from tests.support.in_process import researcher, round_of

PLAN_EVERY = 20
"""What 40 people who take 4 seconds per answer give between two looks of the worker."""


class Collected(NamedTuple):
    judgments: list[Judgment]
    full_depth: frozenset[int]

    def first(self, each: int) -> list[Judgment]:
        """What a fixed round with fewer judgments per unit would hold."""
        seen, kept = Counter[frozenset[int]](), []
        for one in self.judgments:
            seen[unit := frozenset(one.shown)] += 1
            if seen[unit] <= each:
                kept.append(one)
        return kept


def collect(crowd: Crowd, seed: int, kind: str, **document: Any) -> Collected:
    round = round_of(researcher("benchmark").launch(kind, len(crowd.truth), seed=seed + 1, **document))
    budget = budget_of(round)
    return Collected(work_through(round, crowd, seed), budget.full if budget else frozenset())


@transaction.atomic
def work_through(round: Round, crowd: Crowd, seed: int) -> list[Judgment]:
    """All 40 work at once, each holding the leases that a browser would, until nobody gets any more."""
    tokens = [join_round(round).token for _ in range(PEOPLE)]
    held: list[list[dict[str, Any]]] = [[] for _ in tokens]
    judgments, before, adaptive, turns = (
        list[Judgment](),
        -1,
        is_adaptive(round.spec),
        np.random.default_rng(seed),
    )
    while len(judgments) > before:
        before = len(judgments)
        for person in turns.permutation(PEOPLE).tolist():
            if not (assignments := held[person] or next_work(tokens[person])["assignments"]):
                continue
            shown = numbers(assignments[0])
            judgments.append(Judgment(person, shown, value := crowd.answer(person, sorted(shown))))
            reply = submit_answer(tokens[person], assignments[0]["id"], Submission(value=value))
            held[person] = reply["assignments"]
            if adaptive and len(judgments) % PLAN_EVERY == 0:
                plan_wave(round)
    transaction.set_rollback(True)
    return judgments
