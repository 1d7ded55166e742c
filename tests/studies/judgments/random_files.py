"""Simulated judgments, written down in the many ways that people keep them."""

import csv
import io
import random
from collections import Counter, defaultdict
from statistics import fmean, stdev

from studies.judgments.cells.values import label_key
from tests.studies.judgments.samples import zipped
from tests.studies.tables.test_reading import workbook

VOCABULARIES = [
    ["favor", "against", "none"],
    ["ja", "nein"],
    ["Hass", "Beleidigung", "Kritik", "übrige"],
    ["0", "1"],
    ["1", "2", "3", "4", "5"],
    ["-2", "-1", "0", "1", "2"],
    ["1.5", "2", "2.5", "3", "3.5", "4"],
    [str(number) for number in range(1, 11)],
]
PEOPLE = [
    ["Ann", "Bo", "Cy", "Di", "Ed"],
    [f"rater {number}" for number in range(1, 6)],
    ["JS", "MK", "TW", "AB", "LR"],
    [f"Kodierer_{letter}" for letter in "ABCDE"],
]
ITEM_NAMES = ["id", "item", "Tweet ID", "Nr", "key", "Beleg"]
PERSON_NAMES = ["annotator", "coder", "Worker ID", "who", "Kürzel"]
LABEL_NAMES = ["label", "Stance", "rating", "verdict", "Urteil"]
STRAY_NAMES = ["Anmerkung", "extra", "Z", "wave", "Ergebnis", "check", "Wert"]


def units(items, labels):
    """All that α depends on: which labels met on an item."""
    found = defaultdict(list)
    for item, label in zip(items, labels, strict=True):
        found[item].append(label_key(label))
    return sorted(sorted(unit) for unit in found.values())


class RandomFile:
    """`truth` has the units. Without `strays`, the file holds nothing but the judgments and their texts."""

    def __init__(self, seed, strays=True):
        self.chance = chance = random.Random(seed)
        self.words = chance.choice(VOCABULARIES)
        self.numeric = self.words[0][-1].isdigit()
        self.people = chance.choice(PEOPLE)[: chance.randint(2, 5)]
        prefix = chance.choice(["p", "", "10"])
        self.items = [f"{prefix}{number}" for number in range(1, chance.randint(20, 60))]
        self.said = {item: self._answers() for item in self.items}
        pairs = [(item, label) for item in self.items for label in self.said[item].values()]
        self.truth = units(*zip(*pairs, strict=True))
        self.strays, self.traits = strays, []
        self.separator = chance.choice(",;\t")
        codes = ["NA", "-99", "999", "."] if self.numeric else ["NA", "-", "n/a"]
        self.blank = chance.choice(codes) if self._has("code", 0.3) else ""
        self.shape = chance.choice(
            ["long", "wide", "wide", "turned", "sheets", "files"] if strays else ["long", "wide", "files"]
        )
        self.name, self.content = getattr(self, f"_{self.shape}")()

    def __repr__(self):
        return f"{self.shape} {self.words} {self.traits}"

    def _has(self, trait, share):
        found = self.strays and self.chance.random() < share
        self.traits += [trait] * found
        return found

    def _named(self, names):
        return self.chance.choice(names if self.strays else names[:3])

    def _answers(self):
        chance, words = self.chance, self.words
        true = chance.randrange(len(words))
        near = [min(max(true + step, 0), len(words) - 1) for step in (-1, 1)]
        wrong = near if self.numeric and len(words) > 2 else range(len(words))
        present = [one for one in self.people if chance.random() > 0.08] or self.people
        return {one: words[true if chance.random() < 0.7 else chance.choice(wrong)] for one in present}

    def _cell(self, label):
        if label is None:
            return self.blank
        if self.numeric:
            return label.replace(".", ",") if self.separator == ";" else label
        return self.chance.choice([label, label, label, label.upper(), f"{label} "])

    def _about_items(self):
        """Columns with a value for each item."""
        chance, columns = self.chance, {}
        names = chance.sample(STRAY_NAMES, 5)
        given = [list(self.said[item].values()) for item in self.items]
        if chance.random() < 0.5:
            columns["text"] = [f"Post {item} says a thing about the new lanes" for item in self.items]
        if self._has("gold", 0.25):
            columns[chance.choice(["gold", "Majority", "final label"])] = [
                Counter(one).most_common(1)[0][0] for one in given
            ]
        if self._has("notes", 0.25):
            columns[names[0]] = [chance.choice(["", "", "unsure", "irony?", self.words[0]]) for _ in given]
        if self._has("source", 0.25):
            columns[names[1]] = [chance.choice(["blog", "forum", "press"]) for _ in given]
        if self._has("length", 0.2):
            columns[names[2]] = [str(chance.randint(12, 280)) for _ in given]
        if self._has("batch", 0.15):
            columns[names[3]] = [str(1 + 3 * place // len(given)) for place in range(len(given))]
        if self.numeric and self._has("computed", 0.4):
            formula = chance.choice([fmean, sum, lambda one: stdev(one) if one[1:] else 0])
            columns[names[4]] = [self._cell(f"{formula(list(map(float, one))):.2f}") for one in given]
        return columns

    def _with_stray_rows(self, rows, answers):
        """`answers` are the places of the columns that hold labels."""
        chance, (header, *body) = self.chance, rows
        if self._has("summary", 0.3):
            last = [chance.choice(["Total", "Mean", "Insgesamt", "", "Schnitt"])] + [""] * (len(header) - 1)
            for place in answers:
                numbers = (
                    [float(cell.replace(",", ".")) for row in body if (cell := row[place]) != self.blank]
                    if self.numeric
                    else []
                )
                last[place] = (
                    self._cell(f"{chance.choice([sum(numbers), sum(numbers) + 0.1]):.2f}")
                    if numbers
                    else str(len(body))
                )
            body.append(last)
        if self._has("header again", 0.15):
            body.insert(len(body) // 2, header)
        if self._has("empty row", 0.2):
            body.insert(chance.randrange(len(body)), [""] * len(header))
        if self._has("remark", 0.1):
            body.append(["Coded in March"])
        if "header again" not in self.traits and self._has("no header", 0.1):
            return body
        return [["Pilot study"], [], header, *body] if self._has("title", 0.15) else [header, *body]

    def _text(self, rows):
        out = io.StringIO()
        csv.writer(out, delimiter=self.separator).writerows(rows)
        return out.getvalue().encode(self.chance.choice(["utf-8", "utf-8-sig", "utf-16"]))

    def _long(self):
        about = self._about_items()
        header = [self._named(ITEM_NAMES), self._named(PERSON_NAMES), self._named(LABEL_NAMES), *about]
        rows = [
            [
                item,
                person,
                self._cell(self.said[item].get(person)),
                *(cells[place] for cells in about.values()),
            ]
            for place, item in enumerate(self.items)
            for person in self.people
            if self.blank or person in self.said[item]
        ]
        if self.chance.random() < 0.5:
            rows.sort(key=lambda row: row[1])
        if self._has("two-part id", 0.15):
            header[:1] = ["doc_id", "sentence"]
            rows = [[f"d{(n := self.items.index(row[0])) // 4}", str(n % 4), *row[1:]] for row in rows]
        place = 3 if "two-part id" in self.traits else 2
        return "long.csv", self._text(self._with_stray_rows([header, *rows], [place]))

    def _wide(self):
        about = self._about_items()
        header = [self._named(ITEM_NAMES), *self.people, *about]
        rows = [
            [
                item,
                *(self._cell(self.said[item].get(one)) for one in self.people),
                *(cells[place] for cells in about.values()),
            ]
            for place, item in enumerate(self.items)
        ]
        return "wide.csv", self._text(self._with_stray_rows([header, *rows], range(1, len(self.people) + 1)))

    def _turned(self):
        header = [self.chance.choice(["", "name", *PERSON_NAMES]), *(f"V{item}" for item in self.items)]
        rows = [[one, *(self._cell(self.said[item].get(one)) for item in self.items)] for one in self.people]
        return "turned.csv", self._text([header, *rows])

    def _own_tables(self):
        header = [self._named(ITEM_NAMES), "text", self._named(LABEL_NAMES)]
        tables = {
            one: [
                header,
                *(
                    [item, f"Post {item} on the lanes, at length", self._cell(self.said[item].get(one))]
                    for item in self.items
                ),
            ]
            for one in self.people
        }
        if self._has("gold", 0.25):
            votes = {item: Counter(self.said[item].values()).most_common(1)[0][0] for item in self.items}
            tables["Gold"] = [header, *([item, "", label] for item, label in votes.items())]
        if self._has("codebook", 0.25):
            tables["Codebook"] = [
                ["label", "meaning"],
                *([word, f"Use {word} where it fits"] for word in self.words),
            ]
        return tables

    def _sheets(self):
        self.separator = ","
        return "team.xlsx", workbook(**self._own_tables())

    def _files(self):
        return "team.zip", zipped(
            {f"{one}.csv": self._text(rows) for one, rows in self._own_tables().items()}
        )
