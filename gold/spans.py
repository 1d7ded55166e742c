"""Spans as curation and releases both compare and show them."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

span_identity = itemgetter("start", "end", "target", "stance")
"""What tells spans apart, and orders them."""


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
    return {
        key: span[key] for key in ("start", "end", "quote", "target", "stance") if texts or key != "quote"
    }
