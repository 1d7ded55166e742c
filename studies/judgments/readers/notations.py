"""Labels that may be other labels: with a remark, abbreviated, in another code, or as an empty cell."""

import re
from collections import Counter

from studies.judgments.cells.values import label_key
from studies.judgments.guesses.profiles import ColumnProfile, agreement
from studies.judgments.questions import Reading, Unclear, reading
from studies.tables import listing, shorten

REMARKED = re.compile(r"(\w.*?) ?([?!*]+|\(.*\))")
TRUTHS = {"true": "1", "false": "0", "wahr": "1", "falsch": "0"}
MOST_LABELS = 100
FEWEST_PAIRS = 10


def renaming(meaning: dict[str, str], **more: object) -> Reading:
    words = ", ".join(f"'{shorten(own)}' is '{shorten(usual)}'" for own, usual in list(meaning.items())[:5])
    return reading(words, rename=meaning, **more)


def check_remarks(name: str, cells: list[str], different: list[str]) -> None:
    """A rare `pro?` or `neutral (sarcasm)` is most likely the common label."""
    if len(different) > MOST_LABELS:
        return
    spelt = {label_key(cell): cell for cell in reversed(different)}
    meaning = {
        cell: spelt[match[1]]
        for cell in different
        if (match := REMARKED.fullmatch(label_key(cell))) and match[1] in spelt
    }
    used = Counter[str]()
    for cell, count in Counter(cells).items() if meaning else ():
        used[label_key(cell)] += count
    meaning = {
        own: usual for own, usual in meaning.items() if 3 * used[label_key(own)] <= used[label_key(usual)]
    }
    if meaning:
        raise Unclear(
            f"{name} has {listing(list(meaning), 5)} among its labels, which may be others with a remark.",
            [renaming(meaning), reading("These are labels of their own", rename={})],
        )


def recoding(column: ColumnProfile, others: list[ColumnProfile], least: float) -> dict[str, str]:
    """The others' label that each of a column's values stands for, if they then agree by more than `least`."""
    usual = sum((other.counts for other in others), Counter[str]())
    foreign = [own for own in column.counts if own not in usual]
    if len(foreign) < 2 or len(usual) > MOST_LABELS:
        return {}
    spelt_out = {
        own: full[0]
        for own in foreign
        if len(full := [one for one in usual if one.startswith(own) or one == TRUTHS.get(own)]) == 1
    }
    if len(set(spelt_out.values())) == len(foreign):
        return spelt_out
    if not len(foreign) == len(column.counts) == len(usual):
        return {}
    pairs = Counter(
        pair for other in others for pair in zip(column.keys, other.keys, strict=True) if all(pair)
    )
    meaning = {mine: theirs for (mine, theirs), _ in reversed(pairs.most_common())}
    recoded = ((meaning[mine], theirs) for mine, theirs in pairs.elements())
    enough = pairs.total() >= FEWEST_PAIRS * len(others) and len(set(meaning.values())) == len(usual)
    return meaning if enough and agreement(recoded) > least else {}
