"""Kinds of file that could be misread. Each gives a question, whose first answer reads it rightly."""

import random
from collections import Counter

import pytest

from studies.errors import Refusal
from studies.judgments import Layout, Unclear, describe
from tests.studies.judgments.random_files import units
from tests.studies.judgments.samples import zipped
from tests.studies.tables.test_reading import workbook

PEOPLE = ("Ann", "Bo", "Cy")
WORDS = ("favor", "against", "none")
SCALE = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


def simulated(labels, size=60):
    chance = random.Random(1)
    truths = [chance.choice(labels) for _ in range(size)]
    return [[true if chance.random() < 0.6 else chance.choice(labels) for _ in PEOPLE] for true in truths]


SAID, RATED, BINARY = simulated(WORDS), simulated(range(1, 6)), simulated((0, 1))


def text(header, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header.split(","), *rows] if row != [""])


def wide(header, rows, more=lambda number, row: [], separator=","):
    return text(header, [[f"p{n}", *row, *more(n, row)] for n, row in enumerate(rows)], separator)


def long(header, make, rows=SAID):
    return text(
        header,
        [make(n, who, label) for n, row in enumerate(rows) for who, label in zip(PEOPLE, row, strict=True)],
    )


def majority(row):
    return Counter(row).most_common(1)[0][0]


def own(place, header=("id", "label"), rows=SAID):
    return [list(header), *([f"p{n}", row[place]] for n, row in enumerate(rows))]


def truth(rows):
    return sorted(sorted(str(label).casefold() for label in row) for row in rows)


OWN = {who: own(place) for place, who in enumerate(PEOPLE)}
VERDICTS = [["id", "label"], *([f"p{n}", majority(row)] for n, row in enumerate(SAID))]
ASKED = {
    "unrelated to the others": (
        wide("id,Ann,Bo,Cy,Schwierigkeit", RATED, lambda n, row: [1 + n * 7 % 5]),
        RATED,
    ),
    "named like a model": (
        wide("id,Ann,Bo,Cy,gpt-4o", SAID, lambda n, row: [row[0] if n % 5 else WORDS[n % 3]]),
        SAID,
    ),
    "'x' among its labels": (wide("id,Ann,Bo,Cy", [*RATED, ["x", 2, 2]]), [*RATED, [2, 2]]),
    "several series": (
        wide(
            "id,who1,who2,who3,said1,said2,said3",
            [[*(f"w{(n + k) % 7}" for k in range(3)), *row] for n, row in enumerate(SAID)],
        ),
        SAID,
    ),
    "the majority's answer": (wide("id,Ann,Bo,Cy,Ergebnis", SAID, lambda n, row: [majority(row)]), SAID),
    "a version of 'Ann'": (wide("id,Ann,Bo,Cy,Ann_again", SAID, lambda n, row: row[1:2]), SAID),
    "unrelated to the others'": (
        wide("id,coder_a,coder_b,coder_c,is_reply", BINARY, lambda n, row: [n % 2]),
        BINARY,
    ),
    "as a legend does": (wide("id,Ann,Bo,Cy,Key", SAID, lambda n, row: [WORDS[n] if n < 3 else ""]), SAID),
    "writes the labels in another way": (
        wide("id,Ann,Bo,Cy", [[*row[:2], row[2][0].upper()] for row in SAID]),
        SAID,
    ),
    "alone has": (
        long("item,annotator,label", lambda n, who, label: [n, who, label[0] if who == "Cy" else label]),
        SAID,
    ),
    "others with a remark": (
        wide("id,Ann,Bo,Cy", [[f"{SAID[0][0]} (irony)", *SAID[0][1:]], *SAID[1:]]),
        SAID,
    ),
    "only 'x' and empty cells": (
        wide("id,Ann,Bo,Cy", [["x" * one for one in row] for row in BINARY]),
        [["x" if one else "no" for one in row] for row in BINARY],
    ),
    "where the others have a number": (
        text("id,Ann,Bo,Cy", [["Example", *SAID[0]], *([n, *row] for n, row in enumerate(SAID))]),
        SAID,
    ),
    "filled in for them": (
        long(
            "item,annotator,label,mine",
            lambda n, who, label: [n, who, WORDS[(n + (n == 0 and who == "Bo")) % 3], label],
        ),
        SAID,
    ),
    "'Team' is the majority": (
        long("item,annotator,label", lambda n, who, label: [n, who, label])
        + "".join(f"{n},Team,{majority(row)}\n" for n, row in enumerate(SAID)),
        SAID,
    ),
    "a copy of 'Ann'": (wide("id,Ann,Bo,Cy,Di", SAID, lambda n, row: row[:1]), SAID),
    "the sum of": (wide("id,Ann,Bo,Cy,Punkte", RATED, lambda n, row: [sum(row)]), RATED),
    "the rounded mean": (wide("id,Ann,Bo,Cy,M", RATED, lambda n, row: [round(sum(row) / 3)]), RATED),
    "the agreement of": (wide("id,Ann,Bo,Cy,ok", RATED, lambda n, row: [int(len(set(row)) == 1)]), RATED),
    "runs from": (wide("id,Ann,Bo,Cy,words", RATED, lambda n, row: [20 + n % 17]), RATED),
    "is 2 throughout": (wide("id,Ann,Bo,Cy,wave", RATED, lambda n, row: [2]), RATED),
    "is named like the annotators": (wide("id,stance,stance2,stance3", SAID), SAID),
    "has the annotators' labels": (wide("id,coder1,coder2,Maria", SAID), SAID),
    "row 62 has other values": (wide("id,Ann,Bo,Cy", RATED) + "Ø-Wert,2.91,3.12,3.04\n", RATED),
    "row 2 has other values": (
        wide("id,Ann,Bo,Cy", SAID).replace("\n", "\nNo.,first,second,third\n", 1),
        SAID,
    ),
    "row 62 has only 1": (wide("id,Ann,Bo,Cy", SAID) + "Exported on Monday\n", SAID),
    "may be no header": (
        text("", [[f"p{n}", *row] for n, row in enumerate([["favor", "none", "against"], *SAID])]),
        [WORDS, *SAID],
    ),
    "two columns are named": (
        text("", [[n, *row] for n, row in enumerate([["none"] * 3, *SAID], 1)]),
        [["none"] * 3, *SAID],
    ),
    "only one column": (wide("id,Ann,Bo,Cy", SAID, separator=" "), SAID),
    "may be items": (
        text(
            "id," + ",".join(f"Q{n}" for n in range(4)),
            [[n, *(row[n % 3] for row in RATED[:4])] for n in range(30)],
        ),
        [row * 10 for row in RATED[:4]],
    ),
    "has the id 'd0' again": (
        text(
            "doc_id,sentence_no,Ann,Bo,Cy", [[f"d{n // 4}", f"s{n % 4}", *row] for n, row in enumerate(SAID)]
        ),
        SAID,
    ),
    "the item is missing": (
        long("item,annotator,label", lambda n, who, label: [n if who == "Ann" else "", who, label]),
        SAID,
    ),
    "judges the item '0' again": (
        long("item,annotator,label,aspect", lambda n, who, label: [n // 2, who, label, "ab"[n % 2]]),
        SAID,
    ),
    "is new in every row": (
        long("id,doc,annotator,label", lambda n, who, label: [f"{n}{who}", n, who, label]),
        SAID,
    ),
    "never changes for an annotator": (
        long("item,annotator,label,said", lambda n, who, label: [n, who, who[0], label]),
        SAID,
    ),
    "is named like a result": (
        long("item,annotator,label", lambda *row: row)
        + text("", [[n, "GOLD", majority(row)] for n, row in enumerate(SAID)]),
        SAID,
    ),
    "may have a row for each judgment": (
        long("doc,who,grade", lambda n, who, label: [n, PEOPLE.index(who), label], RATED),
        RATED,
    ),
    "'Runde' is the majority": (workbook(**OWN, Runde=VERDICTS), SAID),
    "'9' among its labels": (wide("id,Ann,Bo,Cy", [*RATED, [9, 2, 2]]), [*RATED, [2, 2]]),
    "'44' among its labels": (wide("id,Ann,Bo,Cy", [[44, 4, 4], *RATED]), [*RATED, [4, 4]]),
    "several sheets": (
        workbook(
            **{f"batch {k}": [["id", *PEOPLE], *([n, *SAID[n]] for n in range(k, 60, 2))] for k in (0, 1)}
        ),
        SAID,
    ),
}


@pytest.mark.parametrize("cause", ASKED)
def test_a_doubt_is_a_question(read, cause):
    content, rows = ASKED[cause]
    with pytest.raises(Unclear, match=cause) as question:
        read(content)
    first = question.value.readings[0]
    result = read(content, layout=first.layout)
    assert units(result.items, result.labels) == truth(rows)
    assert first.counts == result.counts()
    assert read(content, layout=result.layout).labels == result.labels


READ = {
    "a spammer": (
        wide("id,Ann,Bo,Cy", [[*row[:2], "none"] for row in SAID]),
        [[*row[:2], "none"] for row in SAID],
    ),
    "signs": (
        wide("id,Ann,Bo,Cy", signs := [["+-0"[WORDS.index(one)] for one in row] for row in SAID]),
        signs,
    ),
    "ids in three spellings": (
        long(
            "item,annotator,label",
            lambda n, who, label: [{"Ann": n, "Bo": f"{n}.0", "Cy": f"{n:03}"}[who], who, label],
        ),
        SAID,
    ),
    "full agreement": (wide("id,Ann,Bo,Cy", [row[:1] * 3 for row in SAID]), [row[:1] * 3 for row in SAID]),
    "gold beside the coders": (wide("id,Ann,Bo,Cy,label", SAID, lambda n, row: [majority(row)]), SAID),
    "a source": (wide("id,Ann,Bo,Cy,source", SAID, lambda n, row: ["ab"[n % 2]]), SAID),
    "joined files": (wide("id,Ann,Bo,Cy", SAID).replace("p30,", "ID,Ann,Bo,Cy\np30,"), SAID),
    "a row twice": (long("item,annotator,label", lambda *row: row) + f"0,Ann,{SAID[0][0]}\n", SAID),
    "R's and SPSS's gaps": (
        wide("id,Ann,Bo,Cy", [*RATED, ["NA", 1, 1], [2, ".", "#NULL!"]]),
        [*RATED, [1, 1], [2]],
    ),
    "pandas' gaps": (wide("id,Ann,Bo,Cy", [*SAID, ["nan", "none", "none"]]), [*SAID, ["none"] * 2]),
    "items that are words": (
        text(
            "item,Ann,Bo,Cy",
            [[w, *row] for w, row in zip(["a", "b", "c", "mean", *range(56)], RATED, strict=True)],
        ),
        RATED,
    ),
    "sheets with their own headings": (
        workbook(
            Readme=[["Fill in your sheet."]], **{who: own(n, ("id", who)) for n, who in enumerate(PEOPLE)}
        ),
        SAID,
    ),
    "a folder for each": (zipped({f"{who}/labels.csv": text("", rows) for who, rows in OWN.items()}), SAID),
}


@pytest.mark.parametrize("trait", READ)
def test_no_doubt_no_question(read, trait):
    content, rows = READ[trait]
    result = read(content)
    assert units(result.items, result.labels) == truth(rows)
    assert set(result.annotators) == set(PEOPLE)


def test_a_numbered_answer_that_is_off_the_scale_is_no_rating(read):
    rows = [[f"{one} - often" for one in row] for row in RATED] + [
        ["6 - cannot judge", "2 - often", "2 - often"]
    ]
    assert read(wide("id,Ann,Bo,Cy", rows), layout=Layout(level="interval")).layout.missing == [
        "6 - cannot judge"
    ]


@pytest.mark.parametrize(
    "cells", [["a; b", "b;a"], ["a|b", "B | a"], ['"a, b"', '"b, a"'], ["\"['b', 'a']\"", "\"['a','b']\""]]
)
def test_a_set_of_labels_in_any_order(read, cells):
    assert (
        read(text("item,annotator,label", [[1, "Ann", cells[0]], [1, "Bo", cells[1]]])).labels
        == ["a + b"] * 2
    )


def test_a_comma_in_a_label_makes_no_set(read):
    labels = ["Yes, surely", "Yes, perhaps", "No"]
    assert read(text("item,label", [[n, f'"{label}"'] for n, label in enumerate(labels)])).labels == labels


def test_a_row_for_each_label_of_a_set(read):
    assert read("item,annotator,label\n1,Ann,b\n1,Ann,a\n", layout=Layout(repeats="combine")).labels == [
        "a + b"
    ]


@pytest.mark.parametrize(
    ("used", "order"),
    [
        (SCALE[::-1], SCALE),
        (
            ["Agree", "Strongly disagree", "neutral", "N/A"],
            ["Strongly disagree", "disagree", "neutral", "Agree", "strongly agree"],
        ),
        (["5 = a lot", "1 = not at all", "2", "3"], ["1 = not at all", "2", "3", "4", "5 = a lot"]),
        (["oft", "nie", "manchmal"], ["nie", "manchmal", "oft"]),
    ],
)
def test_words_on_a_scale_get_their_order(read, used, order):
    assert read(text("item,label", enumerate(used)), layout=Layout(level="ordinal")).layout.labels == list(
        order
    )


def test_a_comma_may_mark_thousands_or_a_set(read):
    for cell, cause in (("1,200", "decimals or thousands"), ("1,3", "a number or two labels")):
        with pytest.raises(Unclear, match=cause):
            read(f'item,label\na,"{cell}"\nb,2\n')


def test_counts_name_nobody(read):
    result = read("id,yes,no\na,2,1\nb,0,3\n", columns={"counts": "yes,no"})
    assert (result.anonymous, result.labels) == (True, ["yes", "yes", "no", "no", "no", "no"])
    with pytest.raises(Refusal, match=r"row 2, column 'no': '0.5' is not a number of people"):
        read("id,yes,no\na,2,0.5\n", columns={"counts": "yes,no"})


def test_a_sheet_that_was_not_understood_is_not_left_out_silently(read):
    sheet = [["id", "first", "other"], *([*row, "ab"[n % 2]] for n, row in enumerate(OWN["Cy"][1:]))]
    with pytest.raises(Unclear, match="'Cy' has labels in 'first'"):
        read(workbook(**OWN | {"Cy": sheet}))


def test_a_broken_file_of_one_coder_is_not_left_out(read):
    files = {f"{who}.csv": text("", rows) for who, rows in OWN.items()}
    with pytest.raises(Refusal, match=r"Cy.csv, row 62: a quotation mark"):
        read(zipped(files | {"Cy.csv": files["Cy.csv"] + '"open'}))


def test_sheets_that_were_numbered_anew_are_matched_by_text(read):
    rows = [[f"A text about thing {n}", label] for n, (label, *_) in enumerate(SAID)]
    sheets = {
        who: [["id", "text", "label"], *([n, *row] for n, row in enumerate(rows[::step]))]
        for who, step in (("Ann", 1), ("Bo", -1))
    }
    with pytest.raises(Unclear, match="stands for different texts") as question:
        read(workbook(**sheets))
    result = read(workbook(**sheets), layout=question.value.readings[0].layout)
    assert units(result.items, result.labels) == truth([row[:1] * 2 for row in SAID])


def test_best_and_worst_ticked_in_rows(read):
    rows = [
        ["Ann", screen, item, int(item == "a"), int(item == "c")] for screen in range(4) for item in "abc"
    ]
    result = read(text("annotator,screen,item,best,worst", rows))
    assert (result.tuples, result.best, result.worst) == ([tuple("abc")] * 4, ["a"] * 4, ["c"] * 4)


def test_a_description_can_keep_names_to_itself(read):
    result = read(workbook(**OWN, Gold=VERDICTS), layout=Layout(skip_annotators=["Gold"]))
    assert "'Ann'" in " ".join(describe(result))
    assert "Ann" not in " ".join(describe(result, names=False))
