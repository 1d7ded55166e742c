"""The order of labels that are words on a scale."""

import re
from collections.abc import Collection

from studies.judgments.cells.values import label_key

# From the lowest point up, with each point's spellings. These run from one pole to the other.
BIPOLAR = [
    "strongly disagree|completely disagree|totally disagree|disagree strongly, disagree, "
    "somewhat disagree|slightly disagree|tend to disagree|rather disagree|mostly disagree, "
    "neutral|neither agree nor disagree|neither disagree nor agree|neither|undecided, "
    "somewhat agree|slightly agree|tend to agree|rather agree|mostly agree, agree, "
    "strongly agree|completely agree|totally agree|agree strongly",
    "stimme überhaupt nicht zu|stimme gar nicht zu, stimme nicht zu, stimme eher nicht zu, "
    "neutral|teils/teils|teils-teils|teils teils|weder noch|unentschieden, stimme eher zu, stimme zu, "
    "stimme voll zu|stimme voll und ganz zu|stimme völlig zu",
    "trifft überhaupt nicht zu|trifft gar nicht zu, trifft nicht zu, trifft eher nicht zu, "
    "teils/teils|teils-teils|teils teils|weder noch, trifft eher zu, trifft zu, "
    "trifft voll zu|trifft voll und ganz zu|trifft völlig zu",
    "strongly oppose|strongly against, oppose|against, somewhat oppose|somewhat against, neutral, "
    "somewhat support|somewhat favor|somewhat favour, support|favor|favour, "
    "strongly support|strongly favor|strongly favour",
    *(
        f"extremely {low}, very {low}|strongly {low}, {low}|moderately {low}, somewhat {low}|slightly {low}, "
        f"neutral|neither {high} nor {low}, somewhat {high}|slightly {high}, {high}|moderately {high}, "
        f"very {high}|strongly {high}, extremely {high}"
        for low, high in (
            ("negative", "positive"),
            ("dissatisfied", "satisfied"),
            ("unlikely", "likely"),
            ("bad", "good"),
            ("unimportant", "important"),
        )
    ),
]
UNIPOLAR = [
    "never, rarely|seldom, occasionally, sometimes, often|frequently, very often|usually, always",
    "nie, selten, gelegentlich|manchmal, oft|häufig, sehr oft|sehr häufig, immer",
    "very poor, poor, fair|average, good, very good, excellent",
    "none, very low, low, medium|moderate|mid, high, very high",
    "not at all, slightly|a little, somewhat, moderately, very|a lot, extremely",
]
NUMBERED = re.compile(r"\(?(-?\d{1,3})\b(?![.,]\d)")


def scale_order(labels: Collection[str]) -> list[str] | None:
    """The labels from the lowest up, if they are numbered, as in “1 – never”, or lie on a usual scale."""
    keys = {label_key(label): label for label in labels}
    if len(keys) < 3:
        return None
    numbers = {int(match[1]): label for key, label in keys.items() if (match := NUMBERED.match(key))}
    if len(numbers) == len(keys) and max(numbers) - min(numbers) < 20:
        return [numbers.get(point, str(point)) for point in range(min(numbers), max(numbers) + 1)]
    for scale in BIPOLAR + UNIPOLAR:
        points = [point.split("|") for point in scale.split(", ")]
        used = {place: keys[word] for place, words in enumerate(points) for word in words if word in keys}
        if len(used) == len(keys):
            # A point that nobody chose was on offer if its opposite was.
            mirrored = {len(points) - 1 - place for place in used} if scale in BIPOLAR else set()
            return [used.get(place, points[place][0]) for place in sorted(used.keys() | mirrored)]
    return None
