"""An attention check must ask for a button that is there, and for the one that passes it."""

import pytest

from studies.checks.wording import misleading_checks
from studies.schema.study import RoundDocument
from tests.support.clients import ok, refusal

RENAMED = {"labels": [{"key": "favor", "name": "Pro"}, {"key": "against", "name": "Contra"}]}
SCALE = {"questions": [{"key": "q", "type": "scale", "max_label": "Very much"}]}
ROWS = ["Mark this row as “Most”.", "Mark this row as “Least”.", "c", "d"]
AGAINST, ENDS = {"stance": "against"}, {"best": ROWS[0], "worst": ROWS[1]}


def round_with(texts, expected, kind="stance", **more):
    checks = {"units": [{"texts": texts, "expected": expected, "attention": True}]}
    return {"slug": "main", "kind": kind, "checks": checks, **more}


@pytest.mark.parametrize(
    ("round", "missing"),
    [
        (round_with("Please choose “Against”.", AGAINST, settings=RENAMED), "Against"),
        (round_with("Please choose against here.", AGAINST, settings=RENAMED), "against"),
        (round_with("Select Oppose now.", AGAINST), "Oppose"),
        (round_with('Please choose "Favor".', AGAINST), "Favor"),
        (round_with("Please choose “Against”.", AGAINST, language="de"), "Against"),
        (round_with("Please choose “Agree”.", {"agree": False}, "agreement"), "Agree"),
        (round_with("Please choose 7.", {"q": 5}, "rating", settings=SCALE), "7"),
        (round_with(ROWS, ENDS, "bws"), "Most"),
        (round_with(ROWS, ENDS, "bws", settings={"best_label": "Least", "worst_label": "Most"}), "Most"),
        (round_with("Please choose “{answer}”.", AGAINST, settings=RENAMED), None),
        (round_with("Bitte wählen Sie „Dagegen“.", AGAINST, language="de"), None),
        (round_with("Ignore the word “banana” and pick against.", AGAINST), None),
        (round_with("Please choose the second button.", AGAINST), None),
        (round_with("I read “Moby Dick” on the moon.", {"agree": False}, "agreement"), None),
        (round_with("Please choose “Very much”.", {"q": 5}, "rating", settings=SCALE), None),
        (round_with(ROWS, ENDS, "bws", settings={"best_label": "Most", "worst_label": "Least"}), None),
    ],
)
def test_a_check_is_read_as_people_read_it(round, missing):
    problems = misleading_checks(RoundDocument.model_validate(round))
    assert [text.split("“")[1].split("”")[0] for text in problems.values()] == [missing] * bool(missing)


def test_a_misleading_check_is_not_called_sound_and_neither_runs_dry_nor_opens(api):
    study = api.create(round_with("Please choose “Against”.", AGAINST, settings=RENAMED), items=3)
    path, cause = f"studies/{study}/rounds/main/", "but the button that passes it reads “Contra”"
    first = ok(api.get(path + "launch/"))["checklist"][0]
    assert first["state"] == "blocked" and cause in first["text"]
    assert cause in api.wait(api.post(path + "dry-run/"))["error"]
    assert cause in refusal(api.post(path + "open/"), 400)


def test_an_open_round_keeps_the_button_that_its_check_names(api):
    round = api.open(api.create(round_with("Please choose “Against”.", AGAINST), items=3), "main")
    document = ok(api.get(f"studies/{round.study}/"))
    favor, against, _ = document["rounds"][0]["settings"]["labels"]
    favor["name"] = "Pro"
    ok(api.put(f"studies/{round.study}/", json=document))
    against["name"] = "Contra"
    assert "would fail" in refusal(api.put(f"studies/{round.study}/", json=document), 409)
