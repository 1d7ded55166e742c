"""Quotas by attribute under a crowd that comes, goes, withdraws and is excluded, against the real server."""

import time
from collections import Counter

from tests.standpoint.test_concurrency import all_at_once
from tests.support.clients import ok

GENDERS = ("female", "male")


def pick(screen):
    return {"best": screen["items"][0]["id"], "worst": screen["items"][1]["id"]}


def test_four_women_and_four_men_answer_each_tuple(live):
    quota = {"attribute": "gender", "counts": {"female": 4, "male": 4}}
    round = live.launch("bws", items=10, quota=quota, lease_seconds=2, max_per_participant=12)
    people = [(number, round.join(gender=GENDERS[number % 2])) for number in range(24)]

    def work(entry):
        number, person = entry
        deadline, reply = time.monotonic() + 120, person.work(pick, most=3)
        if number < 2:
            ok(person.post("work/withdraw/"))
        elif number < 4:
            ok(
                live.post(
                    f"studies/{round.study}/participants/{person.pseudonym}/exclude/", json={"reason": "Bot"}
                )
            )
        # Up to the eighth they leave, holding units.
        while number >= 8 and reply["state"] != "finished":
            assert time.monotonic() < deadline
            time.sleep(0.2)
            reply = person.work(pick)

    all_at_once(work, people)
    genders = {person.pseudonym: GENDERS[number % 2] for number, person in people}
    deadline = time.monotonic() + 60
    # Those who have answered a tuple cannot fill its last place, so newcomers do.
    while round.progress()["answered"] < 160:
        assert time.monotonic() < deadline
        for gender in GENDERS:
            person = round.join(gender=gender)
            genders[person.pseudonym] = gender
            person.work(pick)
    counted = [answer for answer in round.answers() if not answer["surplus"] and not answer["excluded"]]
    filled = Counter((frozenset(answer["items"]), genders[answer["annotator"]]) for answer in counted)
    assert Counter(filled.values()) == {4: 2 * 20}
    assert len({(answer["annotator"], frozenset(answer["items"])) for answer in counted}) == 160
