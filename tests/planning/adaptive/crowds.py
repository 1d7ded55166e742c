"""Simulated people who work through the annotator's own path."""

from collections import Counter
from random import Random

from django.db.models import F, Sum

from planning.adaptive.tasks import plan_wave
from studies.answering.answers import Submission
from studies.answering.exchange import next_work, submit_answer
from studies.answering.joining import join_round
from tests.support.invariants import assert_places_add_up


def number(item):
    return int(item["id"][1:])


def ranking(seed=0, noise=3):
    rng = Random(seed)

    def decide(person, items):
        ranked = sorted(items, key=lambda item: rng.gauss(number(item), noise))
        return {"best": ranked[-1]["id"], "worst": ranked[0]["id"]}

    return decide


def labelling(person, items):
    """Every fifth item splits people evenly; on the others all agree."""
    n = number(items[0])
    return {"stance": ("favor", "against", "none")[(n + person * (n % 5 == 0)) % 3]}


def voting(person, items):
    return {"agree": number(items[0]) % 2 == 0 or person % 2 == 0}


def held(round):
    return round.quotas.aggregate(held=Sum(F("places") + F("reserve")))["held"]


def work_through(round, people, decide, plan_every=None, most=10**6):
    """People take turns until all are finished. Returns how often each state was replied while work was left."""
    tokens = [join_round(round, attributes).token for attributes in people]
    works, states, given, start = {}, Counter(), 0, held(round)
    while given < most:
        before = given
        for person, token in enumerate(tokens):
            work = works.get(person)
            work = work if work and work["assignments"] else next_work(token)
            if work["assignments"]:
                first = work["assignments"][0]
                work = submit_answer(token, first["id"], Submission(value=decide(person, first["items"])))
                given += 1
                if plan_every and given % plan_every == 0:
                    plan_wave(round)
                    assert held(round) <= start
            works[person] = work
            states[work["state"]] += 1
        if given == before:
            break
    assert_places_add_up()
    return states
