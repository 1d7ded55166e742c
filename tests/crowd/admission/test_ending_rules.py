"""Random histories of a paid study, held against three rules.

An honest worker always reaches a code that pays, no surplus answer lies beside a free place that fits it, and
every count agrees with a plain model of who said what. `STANDPOINT_HISTORIES` sets how many are tried.
"""

import os
import re
from collections import Counter
from dataclasses import dataclass, field

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from crowd.admission.outcomes import FEWEST_SKIPS
from studies.assignment import seats
from studies.assignment.leases import expire_leases
from studies.observations import observations
from tests.crowd.admission.test_way_in import CODES, FAVOR
from tests.studies.assignment.test_rules import pick, picks
from tests.studies.assignment.test_surplus import rule as pass_ruling
from tests.support.clients import Annotator, ok
from tests.support.clock import pass_time
from tests.support.in_process import round_of
from tests.support.invariants import assert_no_surplus_beside_a_free_place, assert_places_add_up

ITEMS = 6
QUOTA = {"attribute": "side", "counts": {"left": 2, "right": 1}}
DESIGNS = [
    [{"judgments_per_unit": 1}],
    [{"quota": QUOTA, "order": "listed", "then": "r1"}, {"judgments_per_unit": 1, "order": "random"}],
    [{"judgments_per_unit": 1, "lists": 2}],
    [{"judgments_per_unit": 2, "max_per_participant": 4, "then": "r1"}, {"quota": QUOTA}],
]
POLL = 25
"""Seconds between two looks of someone who waits, so that a third would come after the minute."""
anybody = precondition(lambda self: self.people)


@dataclass
class Person:
    client: Annotator
    excluded: bool = False
    screen: list = field(default_factory=list)
    """What their browser holds, which may have gone to others since."""
    said: dict = field(default_factory=dict)
    """By round and item, whether they answered. False is a skip."""
    farewell: dict | None = None

    def see(self, work):
        self.screen = work["assignments"]
        if self.farewell and self.farewell["outcome"] != "failed_checks":
            assert work["farewell"] == self.farewell, "A code that pays is never taken back."
        self.farewell = work.get("farewell")
        return work

    def respond(self, answering=True):
        unit = self.screen[0]
        self.said[unit["round"], unit["items"][0]["id"]] = answering
        return self.see(
            ok(self.client.answer(unit, FAVOR if answering else None, skip="" if answering else "Odd"))
        )


class Histories(RuleBasedStateMachine):
    def __init__(self, studies, browser):
        super().__init__()
        self.studies, self.browser, self.people, self.removed = studies, browser, [], set()
        self.savepoint = transaction.savepoint()
        # The rounds' versions start afresh with each history.
        seats._round.cache_clear()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @initialize(number=picks)
    def begin(self, number):
        self.rounds, self.paused = pick(self.studies, number), set()
        self.entry = self.rounds[0]
        self.api, self.study = self.entry.researcher, f"studies/{self.entry.study}/"
        for side in ("left", "right"):
            self.arrive(side)

    @precondition(lambda self: self.entry.slug not in self.paused)
    @rule(side=st.sampled_from(["left", "right"]))
    def arrive(self, side):
        self.people.append(person := Person(self.entry.join(side=side)))
        person.see(person.client.next())

    @anybody
    @rule(who=picks, answering=st.lists(st.sampled_from([True, True, False]), min_size=1, max_size=4))
    def answer_or_skip(self, who, answering):
        person = pick(self.people, who)
        for each in answering:
            if person.screen:
                person.respond(each)

    @rule(seconds=st.sampled_from([50, 1000]))
    def everybody_falls_silent(self, seconds):
        pass_time(seconds)
        expire_leases()

    @rule(which=picks)
    def pause_or_resume(self, which):
        round = pick(self.rounds, which)
        self.paused ^= {round.slug}
        ok(round.act("pause" if round.slug in self.paused else "open"))

    @anybody
    @rule(who=picks)
    def exclude_or_reinstate(self, who):
        person = pick(self.people, who)
        person.excluded = not person.excluded
        pass_ruling(self.entry, person.client, "exclude" if person.excluded else "reinstate")

    @precondition(lambda self: len(self.people) > 2)
    @rule(who=picks)
    def withdraw(self, who):
        ok(self.people.pop(who % len(self.people)).client.post("work/withdraw/"))

    @precondition(lambda self: len(self.removed) < 2)
    @rule(which=picks)
    def remove_an_item(self, which):
        self.removed.add(item := f"i{which % ITEMS}")
        ok(self.api.post(f"{self.study}items/remove/", json={"ids": [item]}))

    @anybody
    @rule(who=picks, others_stay=st.booleans())
    def an_honest_worker_reaches_a_code_that_pays(self, who, others_stay):
        person, waited = pick(self.people, who), 0
        work = person.respond() if person.screen else person.see(person.client.next())
        while work["state"] != "finished":
            if person.screen:
                work, waited = person.respond(), 0
                continue
            assert (waited := waited + POLL) <= 60
            pass_time(POLL)
            for other in self.people if others_stay else ():
                if other.screen:
                    other.see(other.client.next())
            work = person.see(person.client.next())
        # An answer on an item that was removed before it arrived is acknowledged, and may not have been kept.
        kept = [answered for (_, item), answered in person.said.items() if item not in self.removed]
        if person.excluded:
            assert work["farewell"]["code"]
        elif any(kept):
            assert work["farewell"]["code"] == CODES["completed"]
        elif len(kept) < FEWEST_SKIPS or any(person.said.values()):
            assert work["farewell"]["code"] in (CODES["completed"], CODES["screened_out"])

    @invariant()
    def places_are_kept_and_no_surplus_answer_lies_beside_a_free_one(self):
        assert_places_add_up()
        assert_no_surplus_beside_a_free_place()

    @rule()
    def every_count_agrees(self):
        listed = {one["slug"]: one["progress"] for one in ok(self.api.get(f"{self.study}rounds/"))["results"]}
        profiles = ok(self.api.get(f"{self.study}participants/"))["results"]
        for round in self.rounds:
            self.check_round(round, listed[round.slug], profiles)
        self.check_recruitment(profiles)

    def check_round(self, round, progress, profiles):
        model = Counter(
            "skipped" if not answered else "excluded" if person.excluded else "given"
            for person in self.people
            for (slug, item), answered in person.said.items()
            if slug == round.slug and item not in self.removed
        )
        described, answers = ok(self.api.get(round.path)), round.answers()
        assert described["progress"] == progress
        assert progress["answered"] + progress["surplus"] == model["given"]
        assert progress["answered"] <= progress["needed"]
        assert (progress["skipped"], progress["excluded"]) == (model["skipped"], model["excluded"])
        assert len(round.answers("skips")) == model["skipped"]
        counted = [one for one in answers if not one["surplus"] and not one["excluded"]]
        assert len(counted) == progress["answered"] == len(list(observations(round_of(round))))
        assert len({one["annotator"] for one in counted}) == progress["contributors"]
        parts = [part for profile in profiles for part in profile["rounds"] if part["round"] == round.slug]
        assert len(parts) == progress["participants"]
        assert (
            sum(part["evidence"]["answered"] for part in parts)
            == len(answers)
            == model["given"] + model["excluded"]
        )
        missing = sum(one["judgments"] for one in described["shortfalls"])
        assert missing <= progress["needed"] - progress["answered"]

        page = self.browser.get(f"/{round.path}").text
        for label, key in (("Skips", "skipped"), ("Surplus", "surplus"), ("Excluded", "excluded")):
            assert figure(page, label) == progress[key]
        assert re.findall(r"<dt>Judgments</dt><dd>(\d+)</dd>", page) == [str(progress["answered"])]
        assert ("cannot finish" in page) == bool(missing)

    def check_recruitment(self, profiles):
        summary = ok(self.api.get(f"{self.study}recruitment/"))
        rows = ok(self.api.get(f"{self.study}outcomes/"))["results"]
        outcomes = {row["participant"]: row["outcome"] for row in rows if row["outcome"]}
        assert Counter(outcomes.values()) == +Counter(summary["outcomes"])
        assert summary["joined"] == len(profiles) == len(self.people)
        for person in self.people:
            told, listed = (person.farewell or {}).get("outcome"), outcomes.get(person.client.pseudonym)
            if person.excluded:
                assert listed == ("screened_out" if told == "screened_out" else "failed_checks")
            elif told != "failed_checks":
                assert listed == told or (listed, told) == ("completed", None)
            elif not person.farewell["skipped"] and any(person.said.values()):
                assert listed != "failed_checks"
        page = self.browser.get(f"/{self.study}recruitment/").text
        assert figure(page, "Joined") == summary["joined"]
        assert figure(page, "Completed") == summary["outcomes"]["completed"]


def figure(page, label):
    found = re.search(rf"<dt>{label}</dt><dd>(\d+)", page)
    return int(found[1]) if found else 0


def test_no_history_wrongs_a_worker_wastes_an_answer_or_confuses_a_count(api, signed_in):
    studies = []
    for design in DESIGNS:
        rounds = [{"slug": f"r{n}", "kind": "stance", "order": None, **keys} for n, keys in enumerate(design)]
        study = api.create(*rounds, items=ITEMS, recruitment={"codes": CODES})
        studies.append([api.open(study, round["slug"]) for round in rounds])
    browser, histories = signed_in("ada"), int(os.environ.get("STANDPOINT_HISTORIES", "15"))
    run(
        lambda: Histories(studies, browser), settings=settings(max_examples=histories, stateful_step_count=30)
    )
