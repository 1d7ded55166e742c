"""Whatever the statistics give can be laid out, written and drawn, within bounds."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from agreement import stats
from agreement.analysis.answers import for_sharing
from agreement.display.blocks import TableBlock, Wording
from agreement.display.browsing import find_rows
from agreement.display.charts.drawing import FORMS, draw
from agreement.display.charts.pictures import darkened, palette
from agreement.display.csv_and_latex import TABLE_TYPES, escaped, table_lines
from agreement.display.methods.paragraph import methods_paragraph
from agreement.display.outline import blocks, find_chart, make_outline
from agreement.display.terminal import summary_lines
from tests.agreement.reports.made import find_table
from tests.agreement.stats.checks import long_table

ITEMS, PEOPLE = list("abcde"), list("pqrs")
CONTEXT = stats.Context(
    items=[*ITEMS, "unseen"],
    topics={"a": "x", "b": "x", "c": "y"},
    groups={"p": "one", "q": "one", "r": "two", "s": "two"},
    grouped_by="team",
)
ROWS = st.lists(st.tuples(st.sampled_from(ITEMS), st.sampled_from(PEOPLE), st.integers(0, 2)), max_size=20)


def report_on(shape, rows):
    items, people, codes = ([row[column] for row in rows] for column in range(3))
    if shape == "bws":
        tuples = [(item, "y", "z") for item in items]
        best = [shown[code] for shown, code in zip(tuples, codes, strict=True)]
        return stats.bws_report(tuples, best, ["z"] * len(rows), people, context=CONTEXT)
    if shape == "agreement":
        return stats.agreement_report(
            items, people, [("agree", "disagree", "pass")[n] for n in codes], context=CONTEXT
        )
    values = list(map(str, codes))
    if shape == "spans":
        spans = [[{"start": 0, "end": 3, "target": "t", "stance": "favor"}] * min(code, 1) for code in codes]
        return stats.spans_report(items, people, values, spans, context=CONTEXT)
    return stats.labels_report(
        items, people, values, questions=[stats.Question(level=shape)], context=CONTEXT
    )


@settings(max_examples=30)
@given(st.sampled_from(["nominal", "ordinal", "agreement", "bws", "spans"]), ROWS)
def test_sparse_answers_can_be_shown(shape, rows):
    report, wording = report_on(shape, rows), Wording({"a": "A text"})
    assert not {"nan", "None"} & set(" ".join(summary_lines(report, wording)).split())
    json.dumps(make_outline(for_sharing(report), wording), allow_nan=False)
    for suffix in TABLE_TYPES:
        for _, table in blocks(report, wording):
            if isinstance(table, TableBlock):
                assert len(list(table_lines(table, wording, suffix))) > table.count


def large_report(items):
    names = [f"i{n}" for n in range(items)]
    ratings = [str(n % 997) for n in range(2 * items)]
    question = stats.Question(level="interval")
    return stats.labels_report(names * 2, ["a"] * items + ["b"] * items, ratings, questions=[question])


def test_the_page_does_not_grow_with_the_round():
    small, large = (len(json.dumps(make_outline(large_report(items), Wording()))) for items in (2000, 20_000))
    assert large < 1.1 * small < 60_000


def test_rows_are_searched_by_their_texts_and_sorted_with_blanks_last():
    report = stats.agreement_report(*long_table("agree agree", "pass pass", "disagree agree"))
    wording = Wording({"i000": "Ban CARS now", "i001": "Cars", "i002": "Bikes"})

    def found(**query):
        table = find_table(report, wording, "items")
        rows = list(table.rows)
        places = find_rows(
            table, lambda column: [row[column.key] for row in rows], wording.texts.items(), **query
        )
        return [rows[place]["item"] for place in places]

    assert found(search="cars") == ["i000", "i001"]
    assert found(search="now cars") == ["i000"]
    assert found(sort="agreement_score") == ["i002", "i000", "i001"]
    assert found(sort="-agreement_score") == ["i000", "i002", "i001"]


def test_a_dark_picture_changes_colours_and_no_text():
    light, dark = (scheme["ink"] for scheme in palette())
    report = stats.labels_report(*long_table(f"{light} {light}", "核电 אני"))
    chart = find_chart(make_outline(report, Wording()), "distribution")
    picture = draw(chart, "svg")
    assert picture == draw(chart, "svg")
    shown = darkened(picture).decode()
    assert f"fill: {dark}" in shown
    assert f"fill: {light}" not in shown
    assert f">{light}<" in shown
    assert ">核电<" in shown


def test_latex_gets_no_commands_from_a_text():
    assert escaped("[a]\n\\input{b}--c") == r"{[}a{]} \textbackslash{}input\{b\}-{}-c"


def test_the_paragraph_has_the_figures():
    report = stats.labels_report(*long_table("F F", "A A", "F A"))
    paragraph = methods_paragraph(report)
    assert "2.0 per item. Krippendorff’s α (nominal) was 0.44" in paragraph
    assert "1 item had no such label" in paragraph


def test_a_trend_has_room_for_a_loss_above_one():
    axes = Figure().add_subplot()
    losses = {"places": [10, 20], "value": [1.4, 1.1], "low": [1.2, 1.0], "high": [1.6, 1.2]}
    FORMS["trend"](axes, losses, {"accent": "blue"})
    assert axes.get_ylim()[1] >= 1.6
