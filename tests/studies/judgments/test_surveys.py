"""Google Forms and Qualtrics, in model-written files."""

import io
import json

import pytest

from studies.errors import Refusal
from studies.judgments import Layout, Unclear
from studies.tables.writing import csv_lines, write_xlsx
from tests.studies.judgments.samples import triples, warned, zipped

STATEMENTS = [
    "Lanes should be wider",
    "Education should be free",
    "Gender quotas - a fair idea",
    "Buses need a lane",
]
WORDS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
PEOPLE = range(12)


def rating(person, item):
    return (item + person % 2) % 5


def table(columns, delimiter=","):
    rows = list(zip(*(cells for _, cells in columns), strict=True))
    text = "".join(csv_lines([name for name, _ in columns], rows))
    return (
        text if delimiter == "," else "\n".join(map(delimiter.join, [[name for name, _ in columns], *rows]))
    )


def asked(heading, scale=range(1, 6), statements=STATEMENTS):
    return [
        (heading.format(text, n + 1), [str(scale[rating(who, n)]) for who in PEOPLE])
        for n, text in enumerate(statements)
    ]


def form(*columns, heading="Timestamp", moment="2025/03/01 10:{:02}:00 AM GMT+1"):
    return [(heading, [moment.format(who) for who in PEOPLE]), *columns]


ABOUT = [
    ("How old are you?", [str(20 + 3 * who) for who in PEOPLE]),
    ("Gender", ["Woman", "Man"] * 6),
    ("Where do you live?", ["Town", "Village", "City"] * 4),
    ("Anything else to tell us?", [f"Remark number {who} on this form" for who in PEOPLE]),
    ("I have read the information", ["Yes"] * 12),
]


@pytest.mark.parametrize(
    ("heading", "moment"),
    [
        ("Timestamp", "2025/03/01 10:{:02}:00 AM GMT+1"),
        ("Timestamp", "3/1/2025 9:{:02}:00"),
        ("Zeitstempel", "01.03.2025 10:{:02}:00"),
        ("Marca temporal", "2025/03/01 10:{:02}:00 a. m. CET"),
        ("타임스탬프", "2025. 3. 1 오전 10:{:02}:00"),
        ("Cap waktu", "01/03/2025 10.{:02}.00"),
    ],
)
@pytest.mark.parametrize("scale", [range(1, 6), WORDS])
def test_a_form_in_any_language(read, heading, moment, scale):
    content = table(form(*ABOUT[:2], *asked("{}", scale), *ABOUT[2:], heading=heading, moment=moment))
    result = read(content)
    assert (result.format, result.counts()) == (
        "Google Forms",
        {"judgments": 48, "items": 4, "annotators": 12},
    )
    assert list(result.item_columns["text"].values()) == STATEMENTS
    assert list(result.attributes) == [name for name, _ in ABOUT]
    assert triples(read(content, layout=result.layout)) == triples(result)


def test_a_quiz_with_addresses_in_a_workbook(read):
    addresses = [f"p{who % 11}@example.org" for who in PEOPLE]
    columns = form(("Email Address", addresses), ("Score", ["1 / 4"] * 12), ("Your name", ["Ann"] * 12))
    for name, cells in asked("{}"):
        columns += [(name, cells), (f"{name} [Score]", ["0", "1"] * 6), (f"{name} [Feedback]", [""] * 12)]
    write_xlsx(
        out := io.BytesIO(), [name for name, _ in columns], zip(*(cells for _, cells in columns), strict=True)
    )
    result = read(out.getvalue(), "form.xlsx")
    assert (result.item_ids, set(result.annotators), result.attributes) == (STATEMENTS, set(addresses), {})
    assert (STATEMENTS[0], addresses[0], "2") in triples(result) and warned(result, "same annotator")


def test_grids_about_the_same_rows_are_further_questions(read):
    content = table(form(*asked("Do you agree? [{}]", WORDS), *asked("How sure are you? [{}]"), *ABOUT))
    result = read(content)
    assert (result.item_ids, list(result.questions), result.layout.labels) == (
        STATEMENTS,
        ["How sure are you?"],
        WORDS,
    )
    assert read(content, layout=result.layout).questions == result.questions
    sure = read(content, columns={"items": result.mapping["questions"]})
    assert (sure.labels, list(sure.questions)) == (result.questions["How sure are you?"], ["Do you agree?"])


def test_several_blocks_are_asked_about(read):
    content = table(form(*asked("Agree? [{}]"), *asked("How often? [{}]", statements=["Bus", "Bike", "Car"])))
    with pytest.raises(Unclear, match=r"several blocks .* 'Agree\?', 'How often\?'") as question:
        read(content)
    assert [one.counts["items"] for one in question.value.readings] == [4, 3, 7]


def test_a_question_that_returns_in_every_section(read):
    columns = [
        one for pair in zip(asked("The stance?", WORDS), asked("How sure?"), strict=True) for one in pair
    ]
    result = read(table(form(*columns)))
    assert (result.item_ids, list(result.questions)) == (["1", "2", "3", "4"], ["How sure?"])
    assert triples(read(table(form(*columns)), layout=result.layout)) == triples(result)


@pytest.mark.parametrize("mark", [";", ", "])
def test_ticked_boxes_are_a_set(read, mark):
    sets = ["cost", f"cost{mark}safety", "safety", f"safety{mark}cost", f"safety{mark}cost"]
    assert set(read(table(form(*asked("{}", sets)))).labels) == {"cost", "safety", "cost + safety"}


def test_bare_names_after_a_timestamp_are_asked_about(read):
    content = table(form(*asked("{}", statements=["Ann", "Bo", "Cy"]), moment="2025-03-01 10:{:02}:00"))
    with pytest.raises(Unclear, match="may be annotators") as question:
        read(content)
    assert [one.counts["items"] for one in question.value.readings[:2]] == [3, 12]


def test_two_forms_share_their_items_and_not_their_people(read):
    files = {f"{name}.csv": table(form(*asked("{}"))) for name in "ab"}
    assert read(zipped(files), "forms.zip").counts() == {"judgments": 96, "items": 4, "annotators": 24}


def qualtrics(*questions, rows=3, status="0", finished=("1", "0")):
    """Each question is its name, its wording and its answers. The first response is a preview, the last unfinished."""
    fixed = [
        ("StartDate", "Start Date", ["2025-03-01 10:00:00"] * 12),
        ("Status", "Response Type", ["1" if status == "0" else "Survey Preview"] + [status] * 11),
        ("IPAddress", "IP Address", [f"192.0.2.{who}" for who in PEOPLE]),
        ("Progress", "Progress", ["100"] * 11 + ["40"]),
        ("Finished", "Finished", [finished[0]] * 11 + [finished[1]]),
        ("ResponseId", "Response ID", [f"R_{who}x" for who in PEOPLE]),
    ]
    return [
        (name, [wording, json.dumps({"ImportId": name})][: rows - 1] + cells)
        for name, wording, cells in [*fixed, *questions]
    ]


def grid(scale=range(1, 6), name="Q1_{1}", wording="Do you agree? - {0}"):
    return [
        (name.format(text, n + 1), wording.format(text), cells)
        for n, (text, cells) in enumerate(asked("{}", scale))
    ]


EXTRAS = [
    ("Q2", "What is your gender? - Selected Choice", ["1", "2"] * 6),
    ("Q2_3_TEXT", "What is your gender? - Other - Text", [""] * 11 + ["x"]),
    *((f"Q1_DO_{n}", f"Do you agree? - Display Order - {n}", ["1", "2", "3"] * 4) for n in (1, 2, 3, 4)),
    ("Q3_Page Submit", "Timing - Page Submit", ["1", "2.5"] * 6),
    ("condition", "condition", ["1", "2"] * 6),
]


@pytest.mark.parametrize("rows", [3, 2, 1])
@pytest.mark.parametrize("in_words", [False, True])
def test_qualtrics(read, rows, in_words):
    questions = grid(WORDS if in_words else range(1, 6))
    questions[0][2][1] = "-99"
    marks = {"status": "IP Address", "finished": ("True", "False")} if in_words else {}
    content = table(qualtrics(*questions, *EXTRAS, rows=rows, **marks), "\t").encode("utf-16")
    result = read(content, "survey.tsv")
    assert (result.format, result.counts()) == ("Qualtrics", {"judgments": 39, "items": 4, "annotators": 10})
    assert list(result.item_columns.get("text", {}).values()) == (STATEMENTS if rows > 1 else [])
    assert list(result.attributes) == ["Q2", "condition"]
    assert warned(result, "Previews") and warned(result, "Unfinished")
    assert triples(read(content, "survey.tsv", layout=result.layout)) == triples(result)
    assert len(read(content, "survey.tsv", layout=Layout(keep_all=True))) == 43


@pytest.mark.parametrize(("name", "wording"), [("Q1{1}", "{0}"), ("{1}_Q1", "{0} - Do you agree?")])
def test_qualtrics_with_single_questions_or_a_loop(read, name, wording):
    result = read(table(qualtrics(*grid(name=name, wording=wording), *EXTRAS)))
    assert list(result.item_columns["text"].values()) == STATEMENTS


def test_qualtrics_of_old(read):
    columns = [("V1", ["ResponseID", *(f"R_{who}" for who in PEOPLE)]), ("V10", ["Finished", "0", *"1" * 11])]
    columns += [(name, [wording, *cells]) for name, wording, cells in grid(wording="Agree?-{0}")]
    result = read(table(columns))
    assert (len(result), list(result.item_columns["text"].values())) == (44, STATEMENTS)


def screen(best, worst, name="Q1_{}", wording="Choose - {}", rows=STATEMENTS):
    marks = [[best if who % 2 == n else worst if n == 2 else "" for who in PEOPLE] for n in range(len(rows))]
    return [(name.format(n + 1), wording.format(text), marks[n]) for n, text in enumerate(rows)]


def test_maxdiff_in_a_grid(read):
    order = ("Q1_DO", "Choose - Display Order", ["3|1|2"] * 12)
    content = table(qualtrics(*screen("Best", "Worst"), order, *screen("Best", "Worst", "Q2_{}")))
    result = read(content)
    assert (result.shape, len(result), result.tuples[:2]) == (
        "bws",
        20,
        [tuple(STATEMENTS[:3]), tuple(STATEMENTS)],
    )
    assert (result.best[0], set(result.worst)) == (STATEMENTS[1], {STATEMENTS[2]})
    assert read(content, layout=result.layout).tuples == result.tuples


def test_a_maxdiff_project_asks_which_number_is_best(read):
    slots = [f"1.{n}_MAXDIFF" for n in (1, 2, 3)]
    shown = [(slot, slot, [STATEMENTS[(n + who // 6) % 4] for who in PEOPLE]) for n, slot in enumerate(slots)]
    content = table(qualtrics(*screen("1", "2", "C1_{}", "(1/1) Choose - [Field-{}]", slots), *shown))
    with pytest.raises(Unclear, match="which is which") as question:
        read(content)
    result = read(content, layout=question.value.readings[0].layout)
    assert (result.tuples[-1], result.best[-1], result.worst[-1]) == (
        tuple(STATEMENTS[1:]),
        STATEMENTS[1],
        STATEMENTS[3],
    )


def test_maxdiff_that_hides_what_was_shown_is_refused(read):
    with pytest.raises(Refusal, match="viewing order"):
        read(table(qualtrics(*screen("Most", "Least", rows=list("abcdefghij")))))
