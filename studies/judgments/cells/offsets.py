"""Other tools' spans, with their offsets turned into code points."""

import re
from collections.abc import Callable
from functools import lru_cache

from studies.errors import Refusal
from studies.judgments.result import Span
from studies.tables.table import shorten

STANCES = {"favor", "favour", "against", "none", "neutral", "pro", "con", "contra"}
TARGET_AND_STANCE = re.compile(r"(?:(.*\S)\s*[:/|]\s*)?(\w+)", re.DOTALL)
SPACES = re.compile(r"[ \t]{2,}")

# From an offset in some unit to one in code points, or None where there is no such place.
Unit = Callable[[str, int], int | None]


def code_points(text: str, offset: int) -> int | None:
    return offset if 0 <= offset <= len(text) else None


def utf16_units(text: str, offset: int) -> int | None:
    before = text.encode("utf-16-le")[: 2 * offset]
    splits_a_pair = bool(before) and 0xD8 <= before[-1] <= 0xDB
    return None if len(before) != 2 * offset or splits_a_pair else len(before.decode("utf-16-le"))


def in_browser(unit: Unit) -> Unit:
    """A unit as it is counted on a web page, where CRLF has become one character."""

    def convert(text: str, offset: int) -> int | None:
        place = unit(text.replace("\r\n", "\n"), offset)
        if place is not None:
            for line_break in re.finditer("\r\n", text):
                place += line_break.start() < place
        return place

    return convert


def collapsed(unit: Unit) -> Unit:
    """A unit as it is counted in a text whose runs of spaces have become one."""

    def convert(text: str, offset: int) -> int | None:
        place = unit(SPACES.sub(" ", text), offset)
        if place is not None:
            for run in SPACES.finditer(text):
                place += (len(run[0]) - 1) * (run.start() < place)
        return place

    return convert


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


def in_text(span: Span, text: str, where: str) -> Span:
    """A span from a file without texts, once its text is known. It may lack its quote."""
    units = (code_points, utf16_units, collapsed(code_points), collapsed(utf16_units))
    found = locate(where, text, span.start, span.end, span.quote or None, *units[: 4 if span.quote else 1])
    return span._replace(start=found.start, end=found.end, quote=found.quote)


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
