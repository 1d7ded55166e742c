"""Many annotators at once against the real server, on whichever database the run uses."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

from tests.support.clients import ok, some_items

CROWD = 20
FAVOR = {"stance": "favor"}


def all_at_once(act, people):
    gate = Barrier(len(people))

    def start(person):
        gate.wait()
        return act(person)

    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(start, people))


@pytest.mark.parametrize("attempt", range(3))
def test_exactly_three_of_twenty_get_the_three_places(live, attempt):
    round = live.launch(items=1, judgments_per_unit=3)
    held = all_at_once(lambda person: len(person.held()), [round.join() for _ in range(CROWD)])
    assert Counter(held) == {1: 3, 0: 17}


@pytest.mark.parametrize("order", ["listed", "random"])
def test_a_crowd_with_drop_outs_and_skips_fills_every_quota_exactly(live, order):
    round = live.launch(items=100, judgments_per_unit=3, order=order, lease_seconds=2)

    def work(number):
        rng, acknowledged, deadline = Random(number), [], time.monotonic() + 120
        person = round.join()
        reply = person.next()
        while reply["state"] != "finished" and not (number < 4 and len(acknowledged) == 2):
            assert time.monotonic() < deadline
            if not reply["assignments"]:
                time.sleep(0.2)
                reply = person.next()
            elif rng.random() < 0.05:
                reply = ok(person.answer(reply["assignments"][0], skip="Unclear"))
            else:
                acknowledged.append(reply["assignments"][0]["id"])
                reply = ok(person.answer(reply["assignments"][0], FAVOR))
        return acknowledged

    acknowledged = [assignment for theirs in all_at_once(work, range(CROWD)) for assignment in theirs]
    round.join().work(FAVOR)
    answers = round.answers()
    assert set(acknowledged) <= {answer["assignment"] for answer in answers}
    assert Counter(a["items"][0] for a in answers if not a["surplus"]) == {f"i{n}": 3 for n in range(100)}
    assert len({(answer["annotator"], *answer["items"]) for answer in answers}) == len(answers)


def test_a_double_submit_during_an_import_is_one_answer(live):
    round = live.launch(items=3)
    person = round.join()
    assignment = person.held()[0]
    upload = live.upload(round.study, some_items(20_000)[3:])
    all_at_once(lambda _: ok(person.answer(assignment, FAVOR)), range(8))
    assert live.result(upload)["total"] == 20_000
    assert [answer["revision"] for answer in round.answers()] == [0]
