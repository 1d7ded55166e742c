"""Random histories of a round, held against the rules of assignment and a plain model of who said what."""

from collections import Counter
from dataclasses import dataclass, field

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from crowd.quality.actions import exclude_participant, reinstate_participant
from crowd.withdrawals.actions import withdraw_participant
from studies.answering.answers import Submission
from studies.answering.exchange import next_work, submit_answer
from studies.answering.joining import join_round
from studies.assignment.leases import expire_leases
from studies.errors import Conflict
from studies.models import Assignment, Enrolment, Participant
from studies.observations import answer_records, observations
from tests.support.in_process import round_of
from tests.support.invariants import assert_places_add_up

ITEMS = 7
PLACES = {"female": 2, "male": 1}
picks = st.integers(0, 100)


@dataclass
class Person:
    participant: Participant
    token: str
    gender: str
    excluded: bool = False
    shown: dict = field(default_factory=dict)
    """By assignment, the item."""
    said: dict = field(default_factory=dict)
    """By assignment and revision, the label, or None for a skip."""

    def standing(self):
        return {assignment: said[max(said)] for assignment, said in self.said.items()}


def pick(things, number):
    return list(things)[number % len(things)]


class Rules(RuleBasedStateMachine):
    def __init__(self, rounds):
        super().__init__()
        self.rounds, self.people, self.savepoint = rounds, [], transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @initialize(number=picks)
    def choose_round(self, number):
        self.round = pick(self.rounds, number)
        for gender in ("female", "male", "male"):
            self.join(gender)

    def see(self, person, work):
        if person.excluded:
            assert not work["assignments"]
        for assignment in work["assignments"]:
            assert assignment["id"] not in person.said
            person.shown[assignment["id"]] = assignment["items"][0]["id"]
        assert len(set(person.shown.values())) == len(person.shown)

    @rule(gender=st.sampled_from(list(PLACES)))
    def join(self, gender):
        self.people.append(person := Person(*join_round(self.round, {"gender": gender})[:2], gender))
        self.see(person, next_work(person.token))

    @precondition(lambda self: self.people)
    @rule(who=picks)
    def come_back(self, who):
        """Whoever is told that there is nothing to do has had every unit that has a place for them."""
        person = pick(self.people, who)
        self.see(person, work := next_work(person.token))
        if not work["assignments"] and not person.excluded:
            full = {
                item
                for (item, gender), count in self.holding().items()
                if count == PLACES[gender] and gender == person.gender
            }
            assert len(full | {person.shown[assignment] for assignment in person.said}) == ITEMS

    @precondition(lambda self: self.people)
    @rule(
        who=picks,
        replies=st.lists(
            st.tuples(picks, st.integers(0, 3), st.sampled_from(["favor", "against", "none", None])),
            min_size=1,
            max_size=4,
        ),
    )
    def answer_correct_or_skip(self, who, replies):
        """Any assignment that they were ever shown, so late answers and old retries are among these."""
        person = pick(self.people, who)
        for which, revision, label in replies if person.shown else ():
            assignment = pick(person.shown, which)
            reply = {"value": {"stance": label}} if label else {"skip": "Unclear"}
            earlier = person.said.get(assignment, {}).get(revision, label)
            try:
                work = submit_answer(person.token, assignment, Submission(revision=revision, **reply))
            except Conflict:
                assert earlier != label
            else:
                assert earlier == label
                person.said.setdefault(assignment, {})[revision] = label
                self.see(person, work)

    @precondition(lambda self: self.people)
    @rule(who=picks)
    def expire(self, who):
        seats = Enrolment.objects.filter(participant=pick(self.people, who).participant)
        seats.exclude(leased_until=None).update(leased_until=1)
        expire_leases()
        assert not Assignment.objects.filter(enrolment__in=seats, state="leased").exists()

    @precondition(lambda self: self.people)
    @rule(who=picks)
    def exclude_or_reinstate(self, who):
        person = pick(self.people, who)
        person.excluded = not person.excluded
        if person.excluded:
            exclude_participant(person.participant, "Careless")
        else:
            reinstate_participant(person.participant)

    @precondition(lambda self: self.people)
    @rule(who=picks)
    def withdraw(self, who):
        withdraw_participant(self.people.pop(who % len(self.people)).participant)

    def holding(self):
        rows = Assignment.objects.filter(
            unit__round=self.round,
            state__in=["leased", "answered"],
            surplus=False,
            enrolment__participant__exclusion="",
        ).values_list("unit__items", "enrolment__participant__attributes")
        return Counter((items[0], attributes["gender"]) for items, attributes in rows)

    @invariant()
    def quotas_hold(self):
        assert all(count <= PLACES[gender] for (_, gender), count in self.holding().items())
        assert_places_add_up()

    @invariant()
    def exactly_the_standing_answers_are_kept_and_counted(self):
        records = list(answer_records(self.round))
        standing = {one: label for person in self.people for one, label in person.standing().items() if label}
        assert {record["assignment"]: record["value"]["stance"] for record in records} == standing
        excluded = {one for person in self.people if person.excluded for one in person.said}
        counted = {record["assignment"] for record in records if not record["surplus"]} - excluded
        assert {row.assignment for row in observations(self.round)} == counted


def test_no_history_breaks_a_rule(api):
    quota = {"attribute": "gender", "counts": PLACES}
    rounds = [round_of(api.launch(items=ITEMS, quota=quota, order=order)) for order in ("listed", "random")]
    run(lambda: Rules(rounds), settings=settings(max_examples=20, stateful_step_count=30))
