"""The default order mixes people, and leaves a random sample of a round that closes early."""

from collections import Counter, defaultdict

import pytest
from scipy.stats import kstest

from studies.assignment.order import order_of
from studies.models import Quota, Round
from tests.support.clients import ok, some_items
from tests.support.in_process import round_of
from tests.support.invariants import assert_places_add_up

FAVOR = {"stance": "favor"}


def numbers(round):
    return [int(answer["items"][0][1:]) for answer in round.answers()]


def test_people_who_come_one_after_another_are_mixed_and_leave_a_random_sample(api):
    round = api.launch(items=900, order=None, max_per_participant=15)
    for _ in range(15):
        round.join().work(FAVOR)
    people_of = defaultdict(set)
    for answer in round.answers():
        people_of[answer["items"][0]].add(answer["annotator"])
    partners = defaultdict(set)
    for people in people_of.values():
        for person in people:
            partners[person] |= people - {person}
    assert min(map(len, partners.values())) > 2, "In the order of the file, each has two."
    depths = Counter(numbers(round))
    assert kstest(list(depths), "uniform", (0, 900)).pvalue > 0.001
    assert sum(depth == 3 for depth in depths.values()) > len(depths) / 2


@pytest.mark.parametrize(
    "keys",
    [{}, {"conditions": [{"key": "a", "items": {"topic": "x"}}, {"key": "b", "items": {"topic": "y"}}]}],
)
def test_every_place_is_reached_also_among_items_that_join_later(api, keys):
    items = [{**item, "topic": "xy"[n % 2]} for n, item in enumerate(some_items(30))]
    round = api.launch(items=items[:20], order=None, judgments_per_unit=1, **keys)
    api.result(api.upload(round.study, items[20:]))
    ok(round.act("add-items"))
    for _ in range(2):
        round.join().work(FAVOR)
    assert sorted(numbers(round)) == list(range(30)) != numbers(round)
    assert_places_add_up()


def test_a_round_that_opened_in_the_order_of_the_file_keeps_it(api):
    round = api.launch(items=12)
    stored = round_of(round)
    Round.objects.update(document=stored.document | {"order": None}, version=stored.version + 1)
    round.join().work(FAVOR)
    assert numbers(round) == list(range(12))
    assert list(Quota.objects.order_by("unit").values_list("position", flat=True)) == list(range(12))


@pytest.mark.parametrize(
    ("keys", "order"),
    [
        ({"kind": "stance"}, "mixed"),
        ({"kind": "stance", "order": "listed"}, "listed"),
        ({"kind": "stance", "lists": 2}, "listed"),
        ({"kind": "stance", "lists": 2, "order": "mixed"}, "random"),
        ({"kind": "agreement"}, "random"),
        ({"kind": "bws", "order": "mixed"}, "mixed"),
    ],
)
def test_the_order_that_a_round_opens_with(api, keys, order):
    study = api.create({"slug": "main", "order": None, **keys}, items=8)
    assert order_of(Round.objects.get()) == order
    assert order_of(round_of(api.open(study, "main"))) == order
