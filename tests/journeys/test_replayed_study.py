"""Wojatzki, Horsmann, Gold and Zesch (2018), run again: 80 simulated participants replay the recorded answers."""

import csv
import time
from collections import Counter, defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.agreement.stats.checks import value
from tests.corpora import corpus
from tests.frontend.annotator import press
from tests.journeys.screens import expect_code, next_texts, rank, sit_down, vote
from tests.support.clients import ok

THREADS = 4
CODE = "FERTIG"
UNDECIDED = "Best equals worst"


@dataclass
class Recorded:
    gender: str
    votes: dict = field(default_factory=dict)
    picks: dict = field(default_factory=dict)
    list_number: int = 0


def rows(name):
    with corpus(f"femhate/{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


@pytest.fixture
def recording():
    """The people, and the tuples in the order of the lists that their answers imply."""
    people = {name: Recorded(gender) for name, gender in rows("participants")}
    for item, name, label in rows("agreement"):
        people[name].votes[item] = label == "agree"
    for name, *shown, best, worst in rows("bws"):
        people[name].picks[tuple(sorted(shown))] = best, worst
    lists = list(dict.fromkeys(tuple(sorted(person.picks)) for person in people.values()))
    assert [len(tuples) for tuples in lists] == [60] * 10
    for person in people.values():
        person.list_number = lists.index(tuple(sorted(person.picks))) + 1
    return list(people.values()), [shown for tuples in lists for shown in tuples]


def open_study(live, tuples):
    def shared(each):
        quota = {"attribute": "gender", "counts": {"female": each, "male": each}}
        return {"language": "de", "quota": quota, "lease_seconds": 3600}

    # The original breaks lasted 60 seconds.
    blocks = {"size": 80, "break_seconds": 1}
    study = live.create(
        {"slug": "agree", "kind": "agreement", "blocks": blocks, "then": "hate", **shared(40)},
        {"slug": "hate", "kind": "bws", "lists": 10, "settings": {"tuples": tuples}, **shared(4)},
        items=corpus("femhate/items.csv").read_bytes(),
        consent={"text": "Sie lesen Aussagen, die verletzend sein können."},
        questionnaire=[{"key": "gender", "type": "choice", "options": ["female", "male"]}],
        recruitment={"codes": {"completed": CODE}},
    )
    return live.open(study, "agree"), live.open(study, "hate")


def replay(round, person):
    """Yields at each break, with the time at which it ends."""
    with closing(round.join(list=str(person.list_number))) as client:
        ok(
            client.put(
                "work/steps/consent/", json={"version": client.next()["step"]["version"], "agree": True}
            )
        )
        work, breaks = (
            ok(client.put("work/steps/questionnaire/", json={"value": {"gender": person.gender}})),
            [],
        )
        while work["state"] != "finished":
            if work["state"] == "step":
                breaks.append(work["progress"]["done"])
                yield time.monotonic() + work["step"]["seconds"]
                work = client.next()
                continue
            screen = work["assignments"][0]
            ids = tuple(sorted(item["id"] for item in screen["items"]))
            if len(ids) == 1:
                work = ok(client.answer(screen, {"agree": person.votes[ids[0]]}))
            elif (picks := person.picks[ids])[0] == picks[1]:
                work = ok(client.answer(screen, skip=UNDECIDED))
            else:
                work = ok(client.answer(screen, {"best": picks[0], "worst": picks[1]}))
        assert (breaks, work["farewell"]["code"]) == ([80, 160, 240, 320], CODE)


def take_turns(round, people):
    """While one person rests, the next works."""
    queue = deque((0, replay(round, person)) for person in people)
    while queue:
        rested, visit = queue.popleft()
        time.sleep(max(0, rested - time.monotonic()))
        if rested := next(visit, None):
            queue.append((rested, visit))


def replay_in_browser(page, round, person):
    ids = defaultdict(list)
    for item, text in rows("items"):
        ids[text].append(item)
    assert all(len(twins) == 1 for twins in ids.values())
    sit_down(page, f"{round.url}?list={person.list_number}")
    page.get_by_role("checkbox").check()
    page.get_by_role("button", name="Weiter").click()
    page.get_by_role("button", name=person.gender.capitalize(), exact=True).click()
    page.get_by_role("button", name="Weiter").click()
    for done in range(460):
        if done in (80, 160, 240, 320):
            expect(page.get_by_role("timer")).to_be_visible()
            page.get_by_role("button", name="Weiter").click()
            expect(page.locator(".unit")).to_be_visible()
        shown = [ids[text][0] for text in next_texts(page)]
        if len(shown) == 1:
            vote(page, person.votes[shown[0]])
        elif (picks := person.picks[tuple(sorted(shown))])[0] == picks[1]:
            press(page, "-")
            page.locator("#skip-reason").fill(UNDECIDED)
            press(page, "Enter")
        else:
            rank(page, *map(shown.index, picks))
    expect_code(page, CODE)


def measured(report, measure):
    return [value(part, measure) for part in (report, report["groups"]["female"], report["groups"]["male"])]


def test_the_replayed_study_gives_the_figures_of_its_corpus(live, desktop, recording):
    people, tuples = recording
    votes, ranks = open_study(live, tuples)
    at_keyboard = next(one for one in people if any(best == worst for best, worst in one.picks.values()))
    others = [person for person in people if person is not at_keyboard]
    with ThreadPoolExecutor(THREADS) as pool:
        crowd = pool.map(lambda first: take_turns(votes, others[first::THREADS]), range(THREADS))
        replay_in_browser(desktop, votes, at_keyboard)
        list(crowd)

    profiles = ok(live.get(f"studies/{votes.study}/participants/"))["results"]
    genders = {one["participant"]: one["attributes"]["gender"] for one in profiles}
    skips = ranks.answers("skips")
    for answers, units, each in ((votes.answers(), 400, 40), (ranks.answers() + skips, 600, 4)):
        assert not any(answer["surplus"] for answer in answers)
        filled = Counter((frozenset(answer["items"]), genders[answer["annotator"]]) for answer in answers)
        assert Counter(filled.values()) == {each: 2 * units}
    assert [skip["skip"] for skip in skips] == [UNDECIDED] * 28

    reports = []
    for round in (votes, ranks):
        live.result(round.act("report"), seconds=300)
        reports.append(ok(live.get(round.path + "report/")))
    opinions, hate = reports
    assert [opinions["counts"][name] for name in ("items", "annotators", "judgments")] == [400, 80, 32_000]
    exact = [value(opinions, name) for name in ("krippendorff_alpha", "fleiss_kappa", "polarization")]
    assert exact == approx([0.381306, 0.381286, 0.443625], abs=5e-7)
    assert measured(opinions, "mean_share_agree") == approx([0.4222, 0.4068, 0.4378], abs=1e-4)
    assert value(opinions["comparisons"][0], "pearson_r") == approx(0.8287, abs=5e-5)
    # Split halves are drawn at random, so no two programs agree on their last digit.
    assert measured(opinions, "split_half") == approx([0.964, 0.952, 0.918], abs=0.01)

    assert hate["counts"]["judgments"] == 4800 - 28
    assert measured(hate, "split_half") == approx([0.934, 0.890, 0.865], abs=0.01)
    assert value(hate, "split_half_tuples") == approx(0.78, abs=0.01)
    assert value(hate, "split_half_tuples_model") == approx(0.88, abs=0.01)
    assert value(hate["comparisons"][0], "pearson_r") == approx(0.9303, abs=0.01)
    assert measured(hate["joined"]["correlation"], "pearson_r") == approx(
        [-0.7622, -0.7899, -0.6669], abs=0.01
    )
