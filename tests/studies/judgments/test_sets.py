"""Files whose answers are sets of labels."""

import json

import pytest

from studies.errors import Refusal
from studies.judgments import Layout, Unclear, read_judgments
from tests.gold.planted import import_judgments
from tests.paths import JUDGMENT_FILES
from tests.support.clients import as_csv, ok

BOTH = ("cost", "safety")


@pytest.fixture
def read(tmp_path):
    def read(content, name="labels.csv", **layout):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_judgments(tmp_path / name, layout=Layout(**layout))

    return read


def rows(*labels, **further):
    return [
        {"item": f"i{row // 2}", "annotator": ["Ann", "Bo"][row % 2], "label": label}
        | {name: cells[row] for name, cells in further.items()}
        for row, label in enumerate(labels)
    ]


@pytest.mark.parametrize("name", ["several_labels.csv", "label_studio_multi.csv"])
def test_every_label_of_a_set_is_kept(name):
    judgments = read_judgments(JUDGMENT_FILES / name)
    assert sorted(judgments.labels_in()) == ["cost", "noise", "safety"] and BOTH in judgments.label_sets()


def test_potatos_columns_are_a_set_only_if_somebody_ticks_two(read):
    assert not read_judgments(JUDGMENT_FILES / "one_hot.tsv").sets
    table = "user\tinstance_id\tframes:::cost\tframes:::safety\nAnn\t1\ttrue\ttrue\nBo\t1\ttrue\t\n"
    assert read(table, "one_hot.tsv").label_sets() == [BOTH, ("cost",)]


def test_doccanos_labels_may_hold_any_mark(read):
    labels = [["cost + fees", 'a "b"; c'], ["cost + fees"]]
    lines = [json.dumps({"id": n, "text": f"Text {n}", "label": one}) for n, one in enumerate(labels)]
    assert read("\n".join(lines), "ann.jsonl").label_sets() == [('a "b"; c', "cost + fees"), ("cost + fees",)]


def test_argillas_labels_are_a_set(read):
    said = {"frames": [{"value": list(BOTH), "user_id": "ann"}, {"value": ["cost"], "user_id": "bo"}]}
    record = {"id": "1", "fields": {"text": "A text"}, "responses": said}
    assert read(json.dumps([record]), "records.json").label_sets() == [BOTH, ("cost",)]


def test_qualtrics_parts_its_choices_by_a_comma_with_no_space(read):
    answers = ["Cost, fees,Safety", "Safety", "Cost, fees", "Safety,Noise"]
    responses = [
        {"StartDate": "2025-03-01 10:00:00", "EndDate": "2025-03-01 10:05:00", "ResponseId": f"R_{row}"}
        | {f"Q{n}": answers[(row + n) % 4] for n in range(1, 4)}
        for row in range(6)
    ]
    assert sorted(read(as_csv(responses)).labels_in()) == ["Cost, fees", "Noise", "Safety"]


@pytest.mark.parametrize(
    "labels", [("a;b", "c", "c", "a;b"), ("a, b", "a", "c", "c"), ("a/b", "a", "b", "b")]
)
def test_what_may_be_one_label_or_two_is_asked(read, labels):
    with pytest.raises(Unclear, match="may be one label or several") as question:
        read(as_csv(rows(*labels)))
    as_set, as_one = (read(as_csv(rows(*labels)), **one.layout.decided()) for one in question.value.readings)
    assert (as_set.label_sets()[0], as_one.label_sets()[0]) == (("a", "b"), labels[:1])


def test_a_further_question_is_a_set_by_itself_and_labels_keep_their_commas(read):
    given = rows(*["yes, clearly", "no, never"] * 2, frames=["cost, safety", "Safety", "safety,cost", "cost"])
    first = read(as_csv(given))
    for judgments in (first, read(as_csv(given), **first.layout.decided())):
        assert judgments.labels[0] == "yes, clearly" and list(judgments.sets) == ["frames"]
        assert judgments.label_sets("frames") == [BOTH, ("safety",), BOTH, ("cost",)]


def test_an_empty_list_is_an_answer_among_sets(read):
    assert read(as_csv(rows("['cost', 'safety']", "[]"))).label_sets() == [BOTH, ()]


def test_rows_that_belong_together_form_a_set(read):
    table = "item,annotator,label\n1,Ann,safety\n1,Ann,cost\n1,Bo,cost\n"
    assert read(table, repeats="combine").label_sets() == [BOTH, ("cost",)]


def test_a_label_that_is_not_on_offer_is_refused_with_its_place(read):
    with pytest.raises(Refusal, match="row 3: 'noise' is not one of the labels"):
        read(as_csv(rows("cost", "cost;noise")), labels=BOTH)


def test_an_upload_becomes_a_question_with_several_answers_that_more_files_can_join(api):
    study = api.create()
    round = import_judgments(api, study, "frames", rows("cost; safety", "cost", "safety", "Safety;cost"))
    more = [
        {"item": "i0", "annotator": "Cy", "label": "Cost"},
        {"item": "i1", "annotator": "Cy", "label": "noise"},
    ]
    import_judgments(api, study, "more", more, add_to="frames")
    (question,) = ok(api.get(f"studies/{study}/"))["rounds"][0]["settings"]["questions"]
    assert (question["type"], [one["key"] for one in question["options"]]) == ("multiple", [*BOTH, "noise"])
    values = sorted(one["value"]["rating"] for one in round.answers())
    assert values == [["cost"], ["cost"], list(BOTH), list(BOTH), ["noise"], ["safety"]]
