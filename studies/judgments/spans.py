"""Spans as reports and rounds take them."""

from studies.judgments.result import Span

UNSPECIFIED = "unspecified"
POLARITIES = {
    **dict.fromkeys(("favor", "favour", "pro", "positive"), "favor"),
    **dict.fromkeys(("against", "con", "contra", "negative"), "against"),
    **dict.fromkeys(("neutral", "none"), "neutral"),
    **dict.fromkeys(("", UNSPECIFIED), UNSPECIFIED),
}


def completed(spans: list[Span]) -> list[Span]:
    """Each once, with a target and a stance, which say so where the file has none."""
    whole = (
        span._replace(
            target=span.target.strip() or UNSPECIFIED,
            stance=POLARITIES.get(span.stance.casefold(), span.stance),
        )
        for span in spans
    )
    return list(dict.fromkeys(whole))
