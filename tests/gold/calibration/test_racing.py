"""Answers that arrive while their items are being opened."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from threading import Event

from tests.support.clients import ok


def test_an_answer_is_blind_exactly_if_it_was_stored_before_the_opening(live):
    names, ids = ["Ann", "Bob", "Cy"], [f"i{n}" for n in range(12)]
    round = {"slug": "main", "kind": "stance", "judgments_per_unit": 3}
    study = live.create(round, items=len(ids), recruitment={"source": "invitation"})
    round = live.open(study, "main")
    ok(live.post(f"studies/{study}/recruits/", json={"names": names}))
    links = [one["link"] for one in ok(live.get(f"studies/{study}/recruits/"))["results"]]
    people = [round.join(invitation=link.partition("=")[2]) for link in links]
    under_way = Event()

    def code(person):
        person.work({"stance": "favor"}, most=2)
        under_way.set()
        person.work({"stance": "favor"})

    with ThreadPoolExecutor(3) as pool:
        coding = [pool.submit(code, person) for person in people]
        assert under_way.wait(60)
        ok(round.act("discussion", ids=ids))
        for one in coding:
            one.result()
    [opened] = {one["opened"] for one in ok(live.get(f"{round.path}discussion/"))["results"]}
    answers = round.answers()
    assert len(answers) == 36
    before = [datetime.fromisoformat(one["answered"]) < datetime.fromisoformat(opened) for one in answers]
    assert [one["later"] is None for one in answers] == before
