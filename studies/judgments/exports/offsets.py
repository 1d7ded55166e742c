"""Other tools' spans, with their offsets turned into code points."""

import re
from collections.abc import Callable

from studies.errors import Refusal
from studies.judgments.result import Span
from studies.tables.table import shorten

STANCES = {"favor", "favour", "against", "none", "neutral", "pro", "con", "contra"}
TARGET_AND_STANCE = re.compile(r"(?:(.*\S)\s*[:/|]\s*)?(\w+)", re.DOTALL)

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


def locate(where: str, text: str, start: int, end: int, quote: str | None, *units: Unit) -> Span:
    """The span in the first of these units that gives its quote, as yet without target or stance."""
    if type(start) is not int or type(end) is not int:
        raise Refusal(f"{where}: a span's start and end must be whole numbers.")
    for unit in units:
        first, last = unit(text, start), unit(text, end)
        if first is None or last is None or first >= last:
            continue
        found = text[first:last]
        plain = found.replace("\r\n", "\n")
        # Label Studio writes a line break in a quote as a backslash and an n.
        if quote is None or quote in (
            found,
            plain,
            re.sub("[\r\n]", r"\\n", found),
            plain.replace("\n", "\\n"),
        ):
            return Span(first, last, found, "", "")
    if quote is None:
        raise Refusal(f"{where}: the span from {start} to {end} does not fit its text.")
    raise Refusal(
        f"{where}: the span from {start} to {end} should read '{shorten(quote)}', "
        f"but the text has '{shorten(text[start:end])}' there."
    )


def tagged(span: Span, tag: str) -> Span:
    """A tag names a stance (`favor`), a target and a stance (`parking:against`), or else a target."""
    parts = TARGET_AND_STANCE.fullmatch(tag.strip())
    if parts and parts[2].casefold() in STANCES:
        return span._replace(target=parts[1] or span.target, stance=parts[2].casefold())
    return span._replace(target=tag.strip())
