"""Simulated, seeded files of items and judgments."""

import json
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from random import Random
from typing import Any

from studies.tables.writing import csv_lines

ITEMS_PER_PERSON = 25
JUDGMENTS = 3
LABELS = ("favor", "against", "none")
TARGETS = ("parking", "safety", "cost", "climate")
SYLLABLES = [first + second for first, second in product("bcdfghklmnprstvw", ("a", "e", "i", "o", "u", "an"))]


class Writer:
    """Texts in a made-up language of 50,000 words, which follow Zipf's law."""

    def __init__(self) -> None:
        self.chance = Random(0)
        lengths = (min(len(str(rank)), self.chance.randint(2, 4)) for rank in range(1, 50_001))
        self.words = ["".join(self.chance.choices(SYLLABLES, k=length)) for length in lengths]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, words: int) -> str:
        return " ".join(self.chance.choices(self.words, cum_weights=self.weights, k=words))

    def texts(self, count: int, fewest: int = 8, most: int = 40) -> list[str]:
        """One in twenty is an earlier one with another word at its end."""
        texts: list[str] = []
        for number in range(count):
            copied = number % 20 == 19
            start = self.chance.choice(texts) if copied else self.text(self.chance.randint(fewest, most))
            texts.append(f"{start} {self.text(1)}")
        return texts


def truth(text: str) -> int:
    """A number below 12 that a model can learn from the text's first word."""
    return sum(text.partition(" ")[0].encode()) % 12


def write_files(folder: Path, kind: str, size: int) -> None:
    texts, chance = Writer().texts(size), Random(1)
    _write_csv(folder / "items.csv", ({"id": f"i{n}", "text": text} for n, text in enumerate(texts)))
    if kind == "bws":
        _write_csv(folder / "judgments.csv", _choices(texts, chance))
        return
    rows = [
        {"item": f"i{number}", "annotator": f"w{person}", **_judgment(kind, text, person, chance)}
        for number, text in enumerate(texts)
        for person in chance.sample(range(size // ITEMS_PER_PERSON), JUDGMENTS)
    ]
    _write_csv(folder / "judgments.csv", iter(rows))
    if kind in ("stance", "spans"):
        tasks = [_task(text, rows[JUDGMENTS * n : JUDGMENTS * (n + 1)]) for n, text in enumerate(texts)]
        (folder / "label-studio.json").write_text(json.dumps(tasks))


def _judgment(kind: str, text: str, person: int, chance: Random) -> dict[str, str]:
    seen = truth(text) if chance.random() < 0.8 else chance.randrange(12)
    if kind == "rating":
        return {"label": str(1 + seen * 5 // 12)}
    if kind == "agreement":
        return {"label": "agree" if (seen + person) % 2 else "disagree"}
    if kind == "stance":
        return {"label": LABELS[seen % 3]}
    words, spans = text.split(), []
    for first in (0, 4)[: 1 + seen % 2]:
        start, quote = (
            sum(len(word) + 1 for word in words[:first]),
            words[first : first + chance.randint(2, 4)],
        )
        place = {"start": start, "end": start + len(" ".join(quote)), "quote": " ".join(quote)}
        spans.append(place | {"target": TARGETS[(seen + first // 4) % 4], "stance": LABELS[seen % 2]})
    return {"label": LABELS[seen % 3], "spans": json.dumps(spans), "simulated": "true"}


def _task(text: str, rows: list[dict[str, str]]) -> dict[str, Any]:
    annotations = []
    for row in rows:
        results = [{"type": "choices", "from_name": "stance", "value": {"choices": [row["label"]]}}]
        for span in json.loads(row.get("spans", "[]")):
            value = {"start": span["start"], "end": span["end"], "text": span["quote"]}
            results.append(
                {"type": "labels", "value": value | {"labels": ["{target}:{stance}".format(**span)]}}
            )
        annotations.append({"completed_by": row["annotator"], "result": results})
    return {"data": {"id": rows[0]["item"], "text": text}, "annotations": annotations}


def _choices(texts: list[str], chance: Random) -> Iterator[dict[str, str]]:
    """As many tuples as items, so that each item is in four."""
    for _ in range(4):
        order = chance.sample(range(len(texts)), len(texts))
        for shown in zip(*[iter(order)] * 4, strict=False):
            for person in chance.sample(range(len(texts) // ITEMS_PER_PERSON), JUDGMENTS):
                ranked = sorted(shown, key=lambda item: chance.gauss(truth(texts[item]), 2))
                row = {f"item{place}": f"i{item}" for place, item in enumerate(shown, 1)}
                yield row | {"best": f"i{ranked[-1]}", "worst": f"i{ranked[0]}", "annotator": f"w{person}"}


def _write_csv(path: Path, rows: Iterator[dict[str, str]]) -> None:
    listed = list(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines(list(listed[0]), (list(row.values()) for row in listed)))
