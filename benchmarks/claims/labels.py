"""The verdict on labels and ratings, and its advice."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from agreement import stats
from agreement.stats.results import ReportData

from .coders import Design
from .frame import Check, Claim, Scenario, false_alarm, power

RELIABLE, TENTATIVE, UNRELIABLE = "Reliable", "Tentative or better", "Not reliable"
LOOK, FELL, CONFUSED = "Look at X", "α fell over time", "Explain the difference between A and B"
WEAK, HELD_DOWN = "Look at this topic", "A common label holds α down"
TOPICS = 15


def judged(*levels: str) -> Check:
    return lambda report: report["verdict"]["level"] in levels


def advice(report: ReportData, code: str) -> str:
    return next((one["text"] for one in report["verdict"]["advice"] if one["code"] == code), "")


def advises(code: str, words: str = "") -> Check:
    return lambda report: bool(text := advice(report, code)) and words in text


def plain(design: Design, careless: int = 0) -> Callable[[Generator], dict[str, Any]]:
    return lambda rng: design.draw(rng, careless=careless).report()


def in_turn(design: Design, tiring: float = 1, hard_topic: float = 1) -> Callable[[Generator], ReportData]:
    """Items in topics, answered in order. A crowd's people come one after the other."""

    def simulate(rng: Generator) -> ReportData:
        topic = np.arange(design.items) % TOPICS
        study = design.draw(rng, np.linspace(1, tiring, design.items) * np.where(topic == 0, hard_topic, 1))
        topics = {f"i{item:05}": f"topic {code}" for item, code in enumerate(topic)}
        order = study.who.ravel() if design.crowd else range(study.who.size)
        return study.report(order=order, context=stats.Context(topics=topics))

    return simulate


def blurred_pair(rng: Generator) -> ReportData:
    study = Design(100, 3, 3, 0.8, labels=4).draw(rng)
    blurred = (study.said < 2) & (rng.random(study.said.shape) < 0.3)
    return replace(study, said=np.where(blurred, 1 - study.said, study.said)).report()


def one_key(rng: Generator) -> ReportData:
    study = Design(100, 3, 3, labels=2).draw(rng)
    return replace(study, said=(rng.random(study.said.shape) < 0.1).astype(int)).report()


def own_batches(rng: Generator) -> ReportData:
    """Five pairs of equal coders, each pair with a batch of its own. One batch is harder."""
    batch = np.arange(200) % 5
    study = Design(200).draw(rng, np.where(batch == 0, 4, 1))
    return replace(study, who=study.who + 2 * batch[:, None]).report()


def followed(design: Design, words: str) -> Callable[[Generator], ReportData | None]:
    """The report on as many items as the advice asks for, if it was given."""

    def simulate(rng: Generator) -> ReportData | None:
        study = design.draw(rng)
        if words not in (text := advice(study.report(), "more_items")):
            return None
        asked = int(re.findall(r"About ([\d,]+)", text)[0].replace(",", ""))
        if "more items" not in text:
            return replace(design, items=asked).draw(rng).report()
        # The advice holds "if annotators agree on them as they have so far".
        again = np.arange(design.items + asked) % design.items
        return replace(study, who=study.who[again], said=study.said[again]).report()

    return simulate


def misses_its_width(report: ReportData | None) -> bool | None:
    alpha = report and report["measures"]["krippendorff_alpha"]
    return alpha["high"] - alpha["low"] > 0.13 if alpha else None


def unsettled(report: ReportData | None) -> bool | None:
    return "settle it" in advice(report, "more_items") if report else None


def model_scores(rng: Generator) -> bool:
    study = Design(300, 5, 5, 0.5).draw(rng)
    found = stats.dawid_skene_labels(*study.columns)
    right = np.array([row["model_label"] for row in found]) == study.design.read(study.place).astype(str)
    high = np.array([row["model_confidence"] for row in found]) >= 0.95
    return right[high].mean() > right[~high].mean()


NOBODY = false_alarm(LOOK, advises("check_annotators"))
NO_PAIR = false_alarm(CONFUSED, advises("clarify_labels"))
NO_FALL = false_alarm(FELL, advises("drift"))
NO_TOPIC = false_alarm(WEAK, advises("weak_topic"))
NOT_RELIABLE = false_alarm(RELIABLE, judged("reliable"))


def finds_the_clicker(least: float) -> list[Claim]:
    def others(report: ReportData) -> bool:
        return any(row["differs"] for row in report["annotators"] if row["annotator"] != "p000")

    return [
        power(LOOK, advises("check_annotators", "p000"), least),
        false_alarm("Look at somebody else", others),
    ]


SCENARIOS = [
    Scenario("2 coders, 10 items, α 0.7", plain(Design(10)), [NOT_RELIABLE]),
    Scenario("2 coders, 30 items, α 0.7", plain(Design(30)), [NOT_RELIABLE, NO_PAIR]),
    Scenario(
        "3 equal coders, 20 items, α 0.7", plain(Design(20, 3, 3)), [NOT_RELIABLE, NOBODY, NO_PAIR], quick=30
    ),
    Scenario(
        "3 equal raters, 30 items, α 0.7", plain(Design(30, 3, 3, level="ordinal")), [NOT_RELIABLE, NOBODY]
    ),
    Scenario(
        "2 coders, 15 items, α 0.5",
        plain(Design(15, alpha=0.5)),
        [false_alarm(TENTATIVE, judged("tentative", "reliable"))],
    ),
    Scenario(
        "2 coders, 15 items, α 0.8",
        plain(Design(15, alpha=0.8)),
        [false_alarm(UNRELIABLE, judged("unreliable"))],
    ),
    Scenario(
        "3 coders, 50 items, α 0.9",
        plain(Design(50, 3, 3, 0.9)),
        [power(RELIABLE, judged("reliable"), 0.8)],
        quick=10,
    ),
    Scenario(
        "3 equal coders, 50 items, α 0.5",
        plain(Design(50, 3, 3, 0.5)),
        [power(UNRELIABLE, judged("unreliable"), 0.8), NOBODY],
    ),
    Scenario(
        "2 coders, 20 items, α 0.8",
        followed(Design(20, alpha=0.8), "settle"),
        [false_alarm("N more items would settle it", unsettled)],
    ),
    Scenario(
        "3 coders, 60 items, α 0.6",
        followed(Design(60, 3, 3, 0.6), "narrow"),
        [false_alarm("N items would narrow α to ±0.05 (false beyond ±0.065)", misses_its_width)],
    ),
    Scenario("5 of 40 equal people, 300 items", plain(Design(300, 40, 5, 0.6)), [NOBODY, NO_PAIR], 100),
    Scenario("2 of 3 equal coders, 150 items", plain(Design(150, 3, 2, 0.6)), [NOBODY]),
    Scenario("5 pairs of equal coders, one with harder items", own_batches, [NOBODY], 100),
    Scenario(
        "3 coders, one at random, 30 items", plain(Design(30, 3, 3), 1), finds_the_clicker(0.8), quick=10
    ),
    Scenario("2 of 6 coders, one at random, 150 items", plain(Design(150, 6, 2), 1), finds_the_clicker(0.8)),
    Scenario(
        "5 of 40 people, one at random, 300 items", plain(Design(300, 40, 5), 1), finds_the_clicker(0.8), 100
    ),
    Scenario(
        "3 coders, 300 items in 15 equal topics",
        in_turn(Design(300, 3, 3)),
        [NO_FALL, NO_TOPIC],
        100,
        quick=8,
    ),
    Scenario(
        "a crowd of 40 in turn, 300 items in 15 equal topics",
        in_turn(Design(300, 40, 5, 0.55, crowd=True)),
        [NO_FALL, NO_TOPIC],
        100,
    ),
    Scenario(
        "3 coders whose noise triples, 300 items",
        in_turn(Design(300, 3, 3), tiring=3),
        [power(FELL, advises("drift"), 0.8)],
        50,
    ),
    Scenario(
        "one of 15 topics has five times the noise",
        in_turn(Design(450, 3, 3), hard_topic=5),
        [power(WEAK, advises("weak_topic", "topic 0"), 0.6)],
        50,
    ),
    Scenario(
        "3 coders blur two of four labels, 100 items",
        blurred_pair,
        [power(CONFUSED, advises("clarify_labels", "“0” and “1”"), 0.8)],
        100,
        quick=5,
    ),
    Scenario(
        "3 coders mostly press one key, 100 items",
        one_key,
        [false_alarm(HELD_DOWN, advises("balance_labels", "holds α down"))],
    ),
    Scenario(
        "3 coders, one label on 93% of 200 items",
        plain(Design(200, 3, 3, 0.5, labels=2, skew=1.7)),
        [power(HELD_DOWN, advises("balance_labels", "holds α down"), 0.8)],
        100,
    ),
    Scenario(
        "5 coders, 300 items, α 0.5",
        model_scores,
        [power("Labels with a higher Dawid–Skene score are right more often", bool, 0.9)],
        50,
    ),
]
