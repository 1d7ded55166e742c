"""Other tools' spans: their offsets turned into code points, and their tags into a target and a stance."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from studies.errors import Refusal
from studies.judgments.result import AnySpan, Span
from studies.tables import shorten

STANCES = {"favor", "favour", "against", "none", "neutral", "pro", "con", "contra"}
TARGET_AND_STANCE = re.compile(r"(?:(.*\S)\s*[:/|]\s*)?(\w+)", re.DOTALL)

# From an offset in some unit to one in code points, or None where there is no such place.
Unit = Callable[[str, int], int | None]
UNSPECIFIED = "unspecified"
POLARITIES = {
    **dict.fromkeys(("favor", "favour", "pro", "positive"), "favor"),
    **dict.fromkeys(("against", "con", "contra", "negative"), "against"),
    **dict.fromkeys(("neutral", "none", ""), "neutral"),
}


def code_points(text: str, offset: int) -> int | None:
    return offset if 0 <= offset <= len(text) else None


def utf16_units(text: str, offset: int) -> int | None:
    before = text.encode("utf-16-le")[: 2 * offset]
    splits_a_pair = bool(before) and 0xD8 <= before[-1] <= 0xDB
    return None if len(before) != 2 * offset or splits_a_pair else len(before.decode("utf-16-le"))


def _shortened(runs: re.Pattern[str], character: str, unit: Unit) -> Unit:
    """A unit as it is counted in a text in which each of these runs has become one character."""

    def convert(text: str, offset: int) -> int | None:
        place = unit(runs.sub(character, text), offset)
        if place is not None:
            for run in runs.finditer(text):
                place += (len(run[0]) - 1) * (run.start() < place)
        return place

    return convert


in_browser = partial(_shortened, re.compile("\r\n"), "\n")
"""On a web page, CRLF is one character."""
collapsed = partial(_shortened, re.compile(r"[ \t]{2,}"), " ")


def locate(where: str, text: str, start: int, end: int, quote: str | None, *units: Unit) -> Span:
    """The span in the first of these units that gives its quote, as yet without target or stance."""
    if type(start) is not int or type(end) is not int:
        raise Refusal(f"{where}: a span's start and end must be whole numbers.")
    found = []
    for unit in units:
        first, last = unit(text, start), unit(text, end)
        if first is not None and last is not None and first < last:
            span = Span(first, last, text[first:last], "", "")
            if quote is None or str(quote) == span.quote:
                return span
            found.append(span)
    if quote is None:
        raise Refusal(f"{where}: the span from {start} to {end} does not fit its text.")
    # A page shows any white space as one, and Label Studio writes a line break as a backslash and an n.
    for alike in (_as_shown, lambda words: _as_shown(words).strip()):
        for span in found:
            if alike(quote) == alike(span.quote):
                return span
    raise Refusal(
        f"{where}: the span from {start} to {end} should read '{shorten(quote)}', "
        f"but the text has '{shorten(text[start:end])}' there."
    )


def _as_shown(words: str) -> str:
    return re.sub(r"(\s|\\n)+", " ", words)


def tagged(span: Span, tag: str) -> Span:
    """A tag names a stance (`favor`), a target and a stance (`parking:against`), or else a target."""
    target, stance = _meaning(tag)
    if stance:
        return Span(span.start, span.end, span.quote, target or span.target, stance)
    return Span(span.start, span.end, span.quote, target, span.stance)


@lru_cache(maxsize=256)
def _meaning(tag: str) -> tuple[str, str]:
    parts = TARGET_AND_STANCE.fullmatch(tag.strip())
    if parts and parts[2].casefold() in STANCES:
        return parts[1] or "", parts[2].casefold()
    return tag.strip(), ""


def completed(spans: list[AnySpan]) -> list[AnySpan]:
    """Each once, with a target and a stance. Where the file has none, they are `unspecified` and `neutral`."""
    whole = []
    for span in spans:
        said = span.target.strip() or UNSPECIFIED, POLARITIES.get(span.stance.casefold(), span.stance)
        whole.append(
            span if said == (span.target, span.stance) else Span(*span[:3], *said).answering(span.answer)
        )
    return list(dict.fromkeys(whole)) if len(whole) > 1 else whole


def as_stored(spans: list[AnySpan]) -> list[dict[str, Any]]:
    return [span._asdict() for span in completed(spans)]


def completions(answers: list[list[AnySpan]]) -> list[str]:
    """Warnings of what `completed` fills in."""
    given = [span for spans in answers for span in spans]
    lacking = {
        "Spans without a stance count as neutral": sum(not span.stance for span in given),
        f"Spans without a target get the target “{UNSPECIFIED}”": sum(not span.target for span in given),
    }
    return [f"{what}: {count:,}." for what, count in lacking.items() if count]
