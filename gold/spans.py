"""Spans as curation and releases both compare and show them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any


def span_identity(span: dict[str, Any]) -> tuple[Any, ...]:
    """What tells spans apart, and orders them."""
    marked = span["start"], span["end"], span["target"], span["stance"]
    return (*marked, span["answer"]) if span.get("answer") else marked


def answers_on(
    place: dict[str, Any], target: str, marked: Iterable[Sequence[dict[str, Any]]]
) -> Counter[str]:
    """The votes on a passage's question. Each person's is that of their span on the target which overlaps it most."""
    votes = Counter[str]()
    for spans in marked:
        overlaps = [
            (min(span["end"], place["end"]) - max(span["start"], place["start"]), span["answer"])
            for span in spans
            if span["target"] == target and span.get("answer")
        ]
        shared, answer = max(overlaps, default=(0, ""))
        if shared > 0:
            votes[answer] += 1
    return votes


def evidence_spans(targets: Iterable[dict[str, Any]], text: str) -> list[dict[str, Any]]:
    """The characters that most of the agreeing annotators marked, as spans."""
    spans = [
        {
            **place,
            "quote": text[place["start"] : place["end"]],
            "target": one["target"],
            "stance": one["stance"],
        }
        for one in targets
        for place in one["evidence"]
    ]
    return sorted(spans, key=span_identity)


def targets_of(spans: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"target": target, "stance": stance} for target, stance in sorted(stances_of(spans).items())]


def stances_of(spans: Sequence[dict[str, Any]]) -> dict[str, str]:
    """By target. Both polarities on one target are a value of their own."""
    return {
        target: "+".join(sorted({span["stance"] for span in spans if span["target"] == target}))
        for target in {span["target"] for span in spans}
    }


def released_span(span: dict[str, Any], texts: bool) -> dict[str, Any]:
    """With its keys in one order, which the databases do not agree on."""
    keys = ("start", "end", "quote", "target", "stance", *{"answer"} & span.keys())
    return {key: span[key] for key in keys if texts or key != "quote"}
