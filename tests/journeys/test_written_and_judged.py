"""Assertions are written, reviewed, voted on and ranked by simulated participants, of whom some click at random."""

from collections import Counter
from contextlib import closing
from random import Random

from playwright.sync_api import expect
from pytest import approx

from tests.agreement.stats.checks import value
from tests.journeys.screens import expect_code, next_texts, rank, sit_down, vote
from tests.support.clients import ok

PLACES = 9
CLAIMS = [
    "make the streets safer for children",
    "take parking away from those who need it",
    "bring customers to small shops",
    "slow down ambulances",
    "are cheap compared with any other road works",
    "stay empty all winter",
    "improve the air that everyone breathes",
    "serve only the young and fit",
    "let pupils reach school on their own",
    "push traffic into quiet neighbourhoods",
    "raise rents wherever they appear",
    "belong on every main road",
    "should be paid for by cyclists alone",
    "need kerbs, since paint protects nobody",
    "make deliveries a daily struggle",
    "free up seats on crowded buses",
    "were planned without asking residents",
    "save the health service money",
    "confuse visitors from out of town",
    "help to meet the climate targets",
    "spoil the look of the old town",
    "keep bicycles off the pavement",
    "cost jobs in the motor trade",
    "attract tourists",
]
ASSERTIONS = [f"Bike lanes {claim}." for claim in CLAIMS]
TWIN, MISSPELT, NONSENSE = "Bike lanes slow down ambulances!", "Bike lanes atract turists.", "asdf asdf asdf"
FACTS = {f"A week has {days} days.": days == 7 for days in range(2, 10)} | {
    f"Ten is more than {number}.": number < 10 for number in (1, 3, 4, 5, 6, 8, 9, 12)
}
BEST, WORST = "Pick this row as the best.", "Pick this row as the worst."
ROUNDS = [
    {
        "slug": "write",
        "kind": "elicit",
        "judgments_per_unit": 7,
        "settings": {"prompts": ["Bikes"], "count": 4},
    },
    {
        "slug": "vote",
        "kind": "agreement",
        "items": "write",
        "judgments_per_unit": PLACES,
        "checks": {
            "share": 1,
            "units": [{"texts": text, "expected": {"agree": FACTS[text]}} for text in FACTS],
        },
        "repeats": 0.5,
        "quality": {"max_checks_wrong": 0.1, "max_inconsistent": 0.05},
        "then": "rank",
    },
    {
        "slug": "rank",
        "kind": "bws",
        "items": "write",
        "judgments_per_unit": PLACES,
        "settings": {"tuples_per_item": 1},
        "checks": {
            "share": 0.3,
            "units": [
                {"texts": [BEST, WORST, *pair], "expected": {"best": BEST, "worst": WORST}, "attention": True}
                for pair in zip(ASSERTIONS[:7], ASSERTIONS[7:14], strict=True)
            ],
        },
        "quality": {"max_attention_failed": 1},
    },
]


def believer(side):
    """Reads, and holds one view throughout. Side −1 says the opposite of side 1 on every assertion."""

    def strength(text):
        return {BEST: 99, WORST: -99}.get(text) or side * (ASSERTIONS.index(text) - 11.5)

    def decide(texts):
        if len(texts) == 1:
            return FACTS[texts[0]] if texts[0] in FACTS else strength(texts[0]) > 0
        return texts.index(max(texts, key=strength)), texts.index(min(texts, key=strength))

    return decide


def clicker(seed):
    rng = Random(seed)
    return lambda texts: rng.random() < 0.5 if len(texts) == 1 else rng.sample(range(4), 2)


def tiring(seed):
    """Votes with care, and then clicks through the ranking."""
    careful, careless = believer(1), clicker(seed)
    return lambda texts: careful(texts) if len(texts) == 1 else careless(texts)


def take_part(round, decide):
    """Returns the pseudonym and the completion code."""

    def answer(screen):
        items = screen["items"]
        choice = decide([item["text"] for item in items])
        if len(items) == 1:
            return {"agree": choice}
        return {"best": items[choice[0]]["id"], "worst": items[choice[1]]["id"]}

    with closing(round.join()) as person:
        return person.pseudonym, person.work(answer)["farewell"]["code"]


def collect_and_review(live, study, page):
    writing = live.open(study, "write")
    texts = [*ASSERTIONS[:-1], MISSPELT, TWIN, NONSENSE, ASSERTIONS[0], ASSERTIONS[1]]
    page.goto(writing.url)
    for number, text in enumerate(texts[:4], 1):
        page.get_by_label(f"Statement {number}").fill(text)
    page.get_by_role("button", name="Next").click()
    expect_code(page, "DONE")
    for start in range(4, 28, 4):
        writing.join().work({"assertions": [{"text": text} for text in texts[start : start + 4]]})

    def review(**ruling):
        ok(live.post(writing.path + "review/", json=ruling))

    written = {one["text"]: one for one in ok(live.get(writing.path + "review/"))["results"]}
    assert written[TWIN]["group"] == written[ASSERTIONS[3]]["group"] != written[ASSERTIONS[4]]["group"]
    review(action="merge", ids=[written[text]["id"] for text in (ASSERTIONS[3], TWIN)])
    review(action="edit", ids=[written[MISSPELT]["id"]], text=ASSERTIONS[-1])
    review(action="reject", ids=[written[NONSENSE]["id"]])
    review(action="accept", all_waiting=True)
    live.result(writing.act("review/items"))
    assert sorted(item["text"] for item in ok(live.get(f"studies/{study}/items/"))["results"]) == sorted(
        ASSERTIONS
    )


def test_random_clickers_are_replaced_and_the_minority_stays(live, new_page):
    study = live.create(*ROUNDS, recruitment={"codes": {"completed": "DONE", "failed_checks": "FAILED"}})
    collect_and_review(live, study, new_page())
    votes, ranks = live.open(study, "vote"), live.open(study, "rank")

    majority = [take_part(votes, believer(1)) for _ in range(4)]
    minority = take_part(votes, believer(-1))
    page, dissent = new_page(), believer(-1)
    sit_down(page, votes.url)
    while texts := next_texts(page):
        vote(page, dissent(texts)) if len(texts) == 1 else rank(page, *dissent(texts))
    expect_code(page, "DONE")
    expect(page.locator(".status")).to_have_text("Saved")
    planted = [take_part(votes, decide) for decide in (clicker(1), clicker(2), tiring(3))]
    assert [code for _, code in (*majority, minority, *planted)] == ["DONE"] * 5 + ["FAILED"] * 3
    assert [round.progress()["answered"] for round in (votes, ranks)] == [6 * 24] * 2

    assert [take_part(votes, believer(1))[1] for _ in range(3)] == ["DONE"] * 3
    excluded = ok(live.get(f"studies/{study}/participants/", params={"view": "excluded"}))["results"]
    assert [one["participant"] for one in excluded] == [name for name, _ in planted]
    assert [one["exclusion"].split(":")[0] for one in excluded] == ["In “vote”", "In “vote”", "In “rank”"]
    for round in (votes, ranks):
        counted = [one for one in round.answers() if one["purpose"] == "work" and not one["excluded"]]
        assert not any(one["surplus"] for one in counted)
        assert Counter(Counter(frozenset(one["items"]) for one in counted).values()) == {PLACES: 24}
        assert sum(one["annotator"] == minority[0] for one in counted) == 24

    live.result(votes.act("report"))
    report = ok(live.get(votes.path + "report/"))
    # Seven against two on every assertion.
    assert [abs(item["agreement_score"]) for item in report["items"]] == approx([5 / 9] * 24)
    assert (report["counts"]["annotators"], report["with_excluded"]["counts"]["annotators"]) == (9, 12)
    assert value(report["with_excluded"], "krippendorff_alpha") != value(report, "krippendorff_alpha")
