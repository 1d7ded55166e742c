"""Spans as reports and rounds take them."""

from typing import Any

from studies.judgments.result import Span

UNSPECIFIED = "unspecified"
POLARITIES = {
    **dict.fromkeys(("favor", "favour", "pro", "positive"), "favor"),
    **dict.fromkeys(("against", "con", "contra", "negative"), "against"),
    **dict.fromkeys(("neutral", "none", ""), "neutral"),
}


def completed(spans: list[Span]) -> list[Span]:
    """Each once, with a target and a stance. Where the file has none, they are `unspecified` and `neutral`."""
    whole = []
    for span in spans:
        said = span.target.strip() or UNSPECIFIED, POLARITIES.get(span.stance.casefold(), span.stance)
        whole.append(span if said == (span.target, span.stance) else Span(*span[:3], *said))
    return list(dict.fromkeys(whole)) if len(whole) > 1 else whole


def as_stored(spans: list[Span]) -> list[dict[str, Any]]:
    return [
        {"start": start, "end": end, "quote": quote, "target": target, "stance": stance}
        for start, end, quote, target, stance in completed(spans)
    ]


def completions(answers: list[list[Span]]) -> list[str]:
    """Warnings of what `completed` fills in."""
    given = [span for spans in answers for span in spans]
    lacking = {
        "Spans without a stance count as neutral": sum(not span.stance for span in given),
        f"Spans without a target get the target “{UNSPECIFIED}”": sum(not span.target for span in given),
    }
    return [f"{what}: {count:,}." for what, count in lacking.items() if count]
