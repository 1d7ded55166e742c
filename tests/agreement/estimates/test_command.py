"""`standpoint estimate`, which needs no database."""

import json
import re
from io import StringIO

import pytest
from django.core.management import call_command

from studies.errors import Refusal
from tests.agreement.estimates.made import SIZE, corpus, truth
from tests.corpora import corpus as real
from tests.support.clients import as_csv

PEOPLE = [{"item": f"t{n}", "annotator": who, "label": truth(n)} for n in range(0, SIZE, 3) for who in "ab"]
MODEL = [{"item": f"t{n}", "label": "favor" if n % 4 == 0 else truth(n)} for n in range(SIZE)]


def run(*arguments):
    call_command("estimate", *map(str, arguments), stdout=(out := StringIO()))
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


@pytest.fixture
def estimate(tmp_path):
    def with_files(*arguments, model=MODEL, items=None, people=PEOPLE):
        for name, rows in (("people", people), ("model", model), ("items", items or corpus())):
            (tmp_path / f"{name}.csv").write_bytes(as_csv(rows))
        listed = ["--items", tmp_path / "items.csv"] if items or "--by" in arguments else []
        return run(tmp_path / "people.csv", "--predictions", tmp_path / "model.csv", *listed, *arguments)

    return with_files


def test_it_gives_the_answer_first_and_the_documented_keys(estimate):
    text = estimate("--by", "date", "--period", "month")
    assert "of the 400 items are" in text.splitlines()[0]
    assert all(f"\n{title}\n" in text for title in ("By date", "Differences", "More precision", "Methods"))
    result = estimate("--by", "site", "--json")
    against = result["shares"]["against"]
    assert against["estimate"]["low"] < 0.5 < against["estimate"]["high"]
    assert against["model_alone"] == {"value": 0.375, "low": None, "high": None, "n": SIZE, "undefined": None}
    assert list(result["groups"]) == ["large", "small"]
    assert result["alt_test"]["passed"] is False


def test_a_model_is_chosen_by_name():
    people, models = real("model-labels/cebab-people.csv"), real("model-labels/cebab-models.csv")
    with pytest.raises(Refusal, match="Choose one with --model"):
        run(people, "--predictions", models)
    result = run(people, "--predictions", models, "--model", "gpt-4o", "--json")
    positive = result["shares"]["Positive"]
    assert [round(positive[one]["value"], 4) for one in ("estimate", "model_alone")] == [0.4988, 0.4653]
    assert (result["alt_test"]["winning_rate"], result["alt_test"]["passed"]) == (0.9, True)


def test_ids_that_do_not_match_are_refused_with_examples_and_a_few_are_named(estimate):
    with pytest.raises(Refusal, match=r"ids do not match.*'t0'.*It has '0'"):
        estimate(model=[row | {"item": row["item"][1:]} for row in MODEL])
    with pytest.raises(Refusal, match=r"ids do not match: items\.csv"):
        estimate(items=corpus(SIZE, SIZE + 9))
    with pytest.raises(Refusal, match="listed again"):
        estimate(model=[*MODEL, {"item": "t0", "label": "against"}])
    result = estimate("--json", model=MODEL[10:])
    assert (result["items"], "left out: 4" in result["warnings"][0]) == (SIZE - 10, True)


def test_blank_and_missing_predictions_count_as_unanswered(estimate):
    blank = [row | {"label": "NA" if n % 10 == 1 else row["label"]} for n, row in enumerate(MODEL)]
    result = estimate("--json", model=blank)
    assert (result["items"], result["predicted"]) == (SIZE, 360)
    assert estimate("--json", model=[row for row in blank if row["label"] != "NA"], items=corpus()) == result


def test_labels_in_other_words_are_renamed(estimate):
    other = [row | {"label": {"favor": "pro", "against": "con"}[row["label"]]} for row in MODEL]
    with pytest.raises(Refusal, match="Rename them"):
        estimate(model=other)
    assert (
        estimate("--rename", "pro=favor,con=against", "--json", model=other)["shares"]
        == estimate("--json")["shares"]
    )


def test_each_label_of_a_set_has_its_own_share(estimate):
    people = [row | {"label": "cost;safety" if row["label"] == "against" else "cost"} for row in PEOPLE]
    model = [row | {"label": "Safety; cost" if row["label"] == "against" else "[]"} for row in MODEL]
    result = estimate("--json", people=people, model=model)
    assert list(result["shares"]) == ["cost", "safety"]
    assert result["shares"]["cost"]["estimate"]["value"] == pytest.approx(1)
    assert result["shares"]["safety"] == estimate("--json")["shares"]["against"]
    assert result["alt_test"]["annotators"] == 2


def test_a_spreadsheets_dates_and_a_models_own_column_name_are_read(estimate):
    saved = [row | {"date": "{1}/{2}/{0}".format(*row["date"].split("-"))} for row in corpus()]
    named = [{"Post ID": row["item"], "gpt_label": row["label"]} for row in MODEL]
    options = ("--by", "date", "--period", "month", "--json")
    result = estimate(*options, model=named, items=saved)
    assert result == estimate(*options)
    assert re.search(r"in “2024-02”, (up|down) from", result["methods"])
    with pytest.raises(Refusal, match="day or the month"):
        estimate(*options, items=[row | {"date": "01/02/2024"} for row in saved])
    with pytest.raises(Refusal, match="Give that name to the one with the model's labels"):
        estimate(model=[row | {"other": "favor"} for row in named])
