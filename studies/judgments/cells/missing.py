"""Which values mean that there is no answer."""

import re
from collections.abc import Collection, Mapping

from studies.judgments.cells import values
from studies.judgments.cells.scales import NUMBERED, scale_order
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.tables import listing

CODE = re.compile(r"-\d|[89]|-?([6-9])\1+|-?9+[0-8]")
"""What SPSS and survey tools write for a refusal or an unseen question."""
OFF_THE_SCALE = re.compile(
    r"do(n['’]t| not) know|not applicable|prefer not to (say|answer)|can(not|['’]t) (judge|say|tell|decide)|"
    r"no (answer|opinion)|wei(ß|ss) nicht|keine angabe|nicht beurteil"
)
MOST_SCALE_POINTS = 21


def propose_missing(name: str, columns: list[Collection[str]], layout: Layout) -> list[str]:
    """`columns` has the different cells of the labels, then those of each further question."""
    sure: dict[str, None] = {}
    unsure: dict[str, None] = {}
    for place, cells in enumerate(columns):
        keys = {values.label_key(cell): cell.strip() for cell in cells if cell.strip()}
        certain, doubtful = _sort_out(keys, layout if place == 0 else Layout(level=layout.level))
        if place:
            doubtful = [key for key in doubtful if key == "na" or values.number_in(key) is not None]
        sure |= dict.fromkeys(map(keys.__getitem__, certain))
        unsure |= dict.fromkeys(map(keys.__getitem__, doubtful))
    first = {values.label_key(cell) for cell in columns[0]}
    if "none" in first and any(
        values.number_in(key) is None for key in first - values.LOOKS_MISSING - {"none", ""}
    ):
        sure = {cell: None for cell in sure if values.label_key(cell) != "none"}
    if not unsure:
        return list(sure)
    found, certain = list(unsure), [cell for cell in sure if cell not in unsure]
    answers = [reading(f"{listing(found)} means no answer", missing=certain + found)]
    if len(found) > 1:
        answers += [reading(f"Only '{one}' means no answer", missing=[*certain, one]) for one in found[:3]]
    labels = "are labels" if found[1:] else "is a label"
    answers.append(reading(f"{listing(found)} {labels} like any other", missing=certain))
    raise Unclear(f"{name} has {listing(found)} among its labels, which may stand for no answer.", answers)


def _sort_out(keys: Mapping[str, str], layout: Layout) -> tuple[list[str], list[str]]:
    """The keys that can only mean no answer, and those that may."""
    odd = [key for key in keys if key in values.LOOKS_MISSING and not (key == "-" and "+" in keys)]
    if layout.labels:
        offered = set(map(values.label_key, layout.labels))
        strangers = [key for key in keys if key not in offered]
        return [key for key in strangers if key in odd], list(filter(CODE.fullmatch, strangers))
    rest = {key: values.number_in(key) for key in keys if key not in odd}
    numbers = {key: number for key, number in rest.items() if number is not None}
    ranked = layout.level not in (None, "nominal")
    if layout.shape == "agreement":
        return odd, [key for key in numbers if key != "-1" and CODE.fullmatch(key)]
    if numbers and len(numbers) >= len(rest.keys() - {"none"}):
        # With two or three numbers for categories, a question mark may well be another.
        scale = ranked or len(numbers) > 3
        sure = [key for key in odd if scale or key in values.NEVER_A_LABEL | values.NEVER_A_NUMBER]
        unsure = [key for key in odd if key not in sure]
        if "none" in rest:
            (sure if scale else unsure).append("none")
        return sure, unsure + outliers(numbers)
    words = [key for key in rest if key not in numbers and not NUMBERED.match(key)]
    if 0 < len(words) <= 2 and len(numbers) > (1 if ranked else 3):
        return odd, words + outliers(numbers)
    unasked = list(filter(OFF_THE_SCALE.search, rest))
    codes = [key for key in numbers if CODE.fullmatch(key)]
    if scale_order(rest.keys() - {*unasked, *codes}) and (ranked or len(rest) > 3):
        return odd + (unasked if ranked else []), codes
    sure = [key for key in odd if key in values.NEVER_A_LABEL]
    return sure, [key for key in odd if key not in sure] + (codes if len(codes) == len(numbers) else [])


def outliers(numbers: Mapping[str, float]) -> list[str]:
    """Codes that lie apart from the other numbers, and anything that lies far off a short scale."""
    codes = {key: number for key, number in numbers.items() if CODE.fullmatch(key)}
    scale = sorted(number for key, number in numbers.items() if key not in codes)
    if len(scale) < 2:
        return []
    far = []
    if 4 <= len(scale) <= MOST_SCALE_POINTS and all(number.is_integer() for number in scale):
        while len(scale) > 3 and scale[-1] - scale[-2] > 5 * (scale[-2] - scale[0]):
            far.append(scale.pop())
    low, high = scale[0], scale[-1]
    for number in sorted(codes.values(), key=lambda number: max(low - number, number - high)):
        gap = max(low - number, number - high)
        lone_minus = number < 0 < low and sum(other < 0 for other in numbers.values()) == 1
        if gap >= max(3, 0.7 * (high - low)) or (lone_minus and high > 1):
            far.append(number)
        else:
            low, high = min(low, number), max(high, number)
    return [key for key, number in numbers.items() if number in far]
