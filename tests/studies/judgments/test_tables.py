"""Long, wide and best–worst tables."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from studies.errors import Refusal
from studies.judgments import Layout, Unclear, UnknownColumns
from studies.tables.writing import csv_lines
from tests.studies.judgments.samples import triples, warned

LONG = "item,annotator,label\n"
BWS = "annotator,item1,item2,item3,best,worst\n"
EXPECTED = [("007", "ann", "None"), ("007", "bo", "favor"), ("7", "ann", "favor")]


def labelled(*labels):
    return LONG + "".join(f"{item},ann,{label}\n" for item, label in enumerate(labels))


@pytest.mark.parametrize(
    "content",
    [
        LONG + "007,ann,None\n007,bo,favor\n7,ann,favor\n",
        "Round 1\n\nStance;Worker ID;Tweet_ID\nNone;ann;007\nfavor; bo ;007 \nfavor;ann;7\n;bo;7\n",
        "item,coder,verdict\n007,ann,None\n007,bo,favor\n7,ann,favor\n",
        "id,ann,bo,majority\n007,None,favor,favor\n7,favor,,favor\n",
        "key,ann,bo\n007,None,favor\n7,favor, \n",
        "participant,007,7\nann,None,favor\nbo,favor,\n",
    ],
)
def test_layouts_give_the_same_judgments_and_their_mapping_reads_them_again(read, content):
    result = read(content)
    assert (result.shape, triples(result)) == ("labels", EXPECTED)
    assert triples(read(content, columns=result.mapping)) == EXPECTED


def test_unknown_columns_can_be_named(read):
    content = "doc,who,verdict\n007,ann,None\n007,bo,favor\n7,ann,favor\n"
    with pytest.raises(UnknownColumns, match="no judgments were recognised") as refusal:
        read(content)
    assert refusal.value.columns == ["doc", "who", "verdict"]
    assert triples(read(content, columns={"item": "doc", "annotator": "WHO", "label": "verdict"})) == EXPECTED


def test_further_columns_go_to_items_annotators_or_questions(read):
    result = read(
        "item,annotator,label,text,topic,source,gender,irony\n"
        "a,ann,x, One ,Tax,web,f,yes\na,bo,y, One ,Tax,web,m,no\n"
        "b,ann,x,Two,tax,app,f,\nb,bo,x,,Tax,app,m,No\n"
    )
    assert result.item_columns == {
        "text": {"a": " One ", "b": "Two"},
        "topic": {"a": "Tax", "b": "Tax"},
        "source": {"a": "web", "b": "app"},
    }
    assert result.attributes == {"gender": {"ann": "f", "bo": "m"}}
    assert result.questions == {"irony": ["yes", "no", "", "no"]}


def test_a_row_for_each_question(read):
    result = read("item,annotator,question,value\na,ann,stance,favor\na,ann,irony,no\na,bo,stance,none\n")
    assert (result.labels, result.questions) == (["favor", "none"], {"irony": ["no", ""]})


@pytest.mark.parametrize("ids", [("", "", ""), ("id,", "1,", "2,")])
def test_texts_stand_in_for_ids(read, ids):
    result = read("{}text,annotator,label\n{}Ban cars,ann,x\n{}Ban cars,bo,y\n".format(*ids))
    assert (result.items, result.item_columns["text"]) == (["1", "1"], {"1": "Ban cars"})


@pytest.mark.parametrize(
    "content",
    [
        "item,target,annotator,label\na,Tax,ann,x\na,Cars,ann,y\n",
        "item,target,r1,r2\na,Tax,x,x\na,Cars,y,y\n",
    ],
)
def test_an_item_with_two_targets_is_two_items(read, content):
    assert read(content).item_columns["target"] == {"a / Tax": "Tax", "a / Cars": "Cars"}


def test_spellings_of_a_label_become_one(read):
    result = read(labelled("FAVOR ", "favor", "favor", "1", "1.0", "01", "NA"), layout=Layout(missing=[]))
    assert result.labels == ["favor", "favor", "favor", "1", "1", "01", "NA"]
    assert warned(result, "'favor', 'FAVOR '")


def test_of_two_judgments_the_later_stands(read):
    result = read(LONG + "a,ann,x\na,ann,y\na,ann,\n", layout=Layout(repeats="last"))
    assert result.labels == ["y"]
    assert warned(result, "one further down for the same item: 1 (file.csv, row 2)")
    result = read("item,annotator,label,time\na,ann,x,2020-01-06T12:00:00Z\na,ann,y,1578311999000\n")
    assert (result.labels, result.times) == (["x"], [1578312000])


@pytest.mark.parametrize("time", ["06.01.2020 12:00", "2020/01/06 12:00:00", "2020-01-06T13:00+01:00"])
def test_dates_whose_order_is_clear(read, time):
    assert read(f"item,annotator,label,time\na,ann,x,{time}\n").times == [1578312000]


def test_an_ambiguous_date_is_not_guessed(read):
    result = read("item,annotator,label,time\na,ann,x,01/02/2024\n")
    assert result.times == []
    assert warned(result, "Times were left out")


@pytest.mark.parametrize(
    "votes",
    [
        ("Agree", "DISAGREE", "pass"),
        ("1", "-1", "0"),
        ("+1", "-1.0", "0.0"),
        ("Yes", "no"),
        ("TRUE", "false"),
        ("1", "0"),
    ],
)
def test_spellings_of_agreement(read, votes):
    assert read(labelled(*votes), shape="agreement").labels == ["agree", "disagree", "pass"][: len(votes)]


def test_only_the_words_themselves_are_taken_for_agreement(read):
    assert read(labelled("agree", "disagree")).shape == "agreement"
    assert read(labelled("agree", "disagree"), shape="labels").shape == "labels"
    assert read(labelled("yes", "no")).shape == "labels"


def test_wide_tables_leave_out_what_is_no_annotator(read):
    result = read("nr,text,rater 1,rater 2,certainty\n1,a,1,2,5\n2,b,3,3,4\n3,c,5,4,4\n")
    assert result.mapping == {"item": ["nr"], "text": ["text"], "annotators": ["rater 1", "rater 2"]}
    assert warned(result, "not 'certainty'")


def test_two_series_of_columns_need_a_choice(read):
    content = "id,stance1,stance2,irony1,irony2\na,yes,no,no,no\n"
    with pytest.raises(Unclear, match="several series"):
        read(content)
    assert read(content, columns={"annotators": "stance1,stance2"}).labels == ["yes", "no"]


def test_best_worst(read):
    result = read(BWS + "ann,a,b,c,a,c\nann,c,b,a,b,b\nbo,a,d,,d,a\nbo,a,b,e,,\n")
    assert result.tuples == [("a", "b", "c"), ("c", "b", "a"), ("a", "d")]
    assert (result.annotators, result.best, result.worst) == (["ann", "ann", "bo"], list("abd"), list("cba"))
    assert result.item_ids == list("abcde")
    assert all(warned(result, words) for words in ("best equals their worst", "lack a best", "Repeated"))


def test_positions_are_read_only_where_they_cannot_be_ids(read):
    assert read(BWS + "ann,a,b,c,3,1\n").best == ["c"]
    assert read(BWS + "ann,3,2,1,3,1\n").best == ["3"]


def test_a_tuples_file_is_a_design(read):
    result = read('"a\tb, c\r\n\r\nd"\t"a\r\n', "items.txt.tuples")
    assert (len(result), result.design) == (0, [('"a', "b, c"), ('d"', '"a')])
    with pytest.raises(Refusal, match="line 2 has 3 items"):
        read("a\tb\nc\td\te\n", "items.tuples")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (LONG, {}, "no rows"),
        (LONG + "a,ann,\n", {}, "holds no judgments"),
        (LONG + "a,ann,x\n,ann,x\n", {}, "row 3: the item is missing"),
        (LONG + "a,,x\n", {}, "row 2: the annotator is missing"),
        ("item,who,label\na,ann,x\na,bo,y\n", {}, "no column of annotators"),
        (
            labelled("agree", "disagree", "0"),
            {"shape": "agreement"},
            "row 4: '0' could mean disagree or pass",
        ),
        (labelled("0", "1", "2"), {"shape": "agreement"}, "row 4: '2' is not agree"),
        ("id,r1,r2\na,yes,maybe\n", {"shape": "agreement"}, "row 2, column 'r2': 'maybe'"),
        (labelled("x"), {"shape": "bws"}, "item1, item2"),
        (labelled("x"), {"shape": "spans"}, "holds labels .*, not spans"),
        (labelled("x"), {"shape": "stance"}, "Choose one of"),
        (labelled("x"), {"columns": {"colour": "label"}}, "The roles are"),
        (labelled("x"), {"columns": {"label": "verdict"}}, "needs a column 'verdict'"),
        (labelled("x"), {"columns": {"label": "item", "item": "item"}}, "named twice"),
        ("annotator,item1,item2,best\nann,a,b,a\n", {}, "best and worst"),
        (BWS + "ann,a,b,c,a,z\n", {}, "row 2: the worst item, 'z', is not among"),
        (BWS + "ann,a,b,c,a,b\n", {"shape": "labels"}, "holds best–worst judgments"),
    ],
)
def test_refusals(read, content, options, cause):
    with pytest.raises(Refusal, match=cause):
        read(content, **options)


ids = st.sampled_from(["007", "7", "1234567890123456789", "NA", "a,b", 'q"', "🙂", "x\r\ny", "label"])


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.dictionaries(st.tuples(ids, st.sampled_from(["r1", "r2", "r3"])), ids, min_size=1))
def test_long_and_wide_keep_every_judgment(read, labels):
    expected = sorted((*key, label) for key, label in labels.items())
    exact = Layout(missing=[], label_separator="", skip_annotators=[], keep_rows=list(range(1, 30)))
    content = "".join(csv_lines(["item", "annotator", "label"], expected))
    assert triples(read(content, layout=exact)) == expected
    people = ["r1", "r2", "r3"]
    rows = [[item, *(labels.get((item, who)) for who in people)] for item in {item for item, _ in labels}]
    assert (
        triples(
            read("".join(csv_lines(["item", *people], rows)), columns={"annotators": people}, layout=exact)
        )
        == expected
    )
