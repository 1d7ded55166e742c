from html import unescape

import pytest

from tests.crowd.teams.coders import FAVOR, Crew
from tests.support.clients import ok, refusal


def truth(assignment, shift=0):
    return {"stance": ["favor", "against"][(int(assignment["items"][0]["id"][1:]) + shift) % 2]}


def page_of(crew):
    return f"/studies/{crew.study}/rounds/main/team/"


def test_the_page_says_who_lags_and_the_owner_acts_on_it(api, signed_in):
    crew, ada = Crew(api, ["Anna", "Ben", "Cleo"], items=9), signed_in("ada")
    crew["Anna"].work(FAVOR, most=2)
    assert crew.team()["advice"] == []
    crew.finish(["Anna", "Ben"])
    assert "Cleo has not begun, and 6 units wait for them." in ada.get(page_of(crew)).text
    assert "Invited coder 3 has not begun" in signed_in("vic", viewer=crew.study).get(page_of(crew)).text

    def post(action, **fields):
        return unescape(ada.post(page_of(crew), {"action": action, **fields}, follow=True).text)

    said = post("move", coder=crew.id("Cleo"), to=crew.id("Anna"))
    assert "Moved 3 units. The other 3 could not be moved" in said
    assert "Anna had finished, and now has more to do." in said
    assert "no item “nope”" in post("give", coder=crew.id("Ben"), items="nope")
    assert "Off this round" in post("take_off", coder=crew.id("Cleo"))
    assert crew.left() == {"Anna": 3, "Ben": 3, "Cleo": None}
    assert "Off this round" not in post("put_back", coder=crew.id("Cleo"))
    assert "Gave 1 unit." in post("give", coder=crew.id("Cleo"), items="i0\r\n")
    assert "Share the work" in post("first_come")


@pytest.mark.parametrize("contrary", [False, True])
def test_agreement_is_the_reports_and_only_a_real_difference_is_marked(api, contrary):
    crew = Crew(api, items=24, judgments_per_unit=3)
    for number, name in enumerate("ABC"):
        wrong = {f"i{n}" for n in (range(24) if contrary and name == "C" else range(number, 24, 11))}
        crew[name].work(lambda one, wrong=wrong: truth(one, one["items"][0]["id"] in wrong))
    assert crew.team()["pairs"] == []
    api.result(api.post(f"{crew.round.path}report/"))
    team, report = crew.team(), ok(api.get(f"{crew.round.path}report/"))
    stored = {row["annotator"]: row for row in report["annotators"]}
    for coder in team["coders"]:
        row = stored[coder["participant"]]
        assert list(coder["agreement"].values()) == [
            row[f"agreement_with_rest{end}"] for end in ("", "_low", "_high")
        ]
    assert [one["name"] for one in team["coders"] if one["differs"]] == ["C"] * contrary
    assert sorted(pair["kappa"]["value"] for pair in team["pairs"]) == sorted(
        pair["cohen_kappa"] for pair in report["pairwise"]["pairs"]
    )
    assert "no question" in refusal(api.get(f"{crew.round.path}team/", params={"question": "x"}), 404)


def test_answers_that_were_sent_back_show_in_the_progress(api, signed_in):
    crew = Crew(api, "AB", items=3)
    crew.finish("AB")
    api.result(api.post(f"{crew.round.path}recoding/", json={"items": ["i0", "i1"]}))
    assert [one["recoding"] for one in crew.team()["coders"]] == [2, 2]
    assert "3 answered, 2 to recode" in signed_in("ada").get(page_of(crew)).text
