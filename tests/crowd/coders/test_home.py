"""An invited coder's rounds, answers and marks."""

from django.test import Client

from crowd.coders import queries
from tests.gold.calibration.team import Team
from tests.support.clients import ok, refusal

CHECK = {"texts": ["Élodie wants more parking."], "expected": {"stance": "favor"}}


def listed(person, **query):
    return ok(person.get("work/rounds/main/answers/", params=query))


def ids(person, **query):
    return [one["items"][0]["id"] for one in listed(person, **query)["results"]]


def test_all_answers_are_paged_searched_and_filtered(api, monkeypatch):
    monkeypatch.setattr(queries, "PAGE_SIZE", 3)
    team = Team(api, items=7, names=["Ann"])
    ann = team["Ann"]
    team.code("Ann", *["favor", "against"] * 3)
    team.answer("Ann", "i6", skip="Unclear")
    ok(team.mark("Ann", "i1", "Is this Ironic?"))

    assert [ids(ann, page=n) for n in (1, 2, 3)] == [["i6", "i5", "i4"], ["i3", "i2", "i1"], ["i0"]]
    assert [listed(ann, page=n, q="PARKING text")["next_page"] for n in (2, 3)] == [3, None]
    assert ids(ann, q="number 3") == ids(ann, q="i3") == ["i3"]
    assert ids(ann, q="ironic") == ids(ann, show="marked") == ["i1"]
    assert ids(ann, label="stance:against") == ["i5", "i3", "i1"]
    assert ids(ann, show="skipped") == ["i6"]
    assert "show" in refusal(ann.get("work/rounds/main/answers/?show=others"), 400)
    [round] = ok(ann.get("work/home/"))["rounds"]
    assert (round["done"], round["total"], round["marked"], round["discussed"]) == (7, 7, 1, 0)


def test_an_answer_is_changed_after_finishing_until_the_round_closes(api):
    team = Team(api, items=2, names=["Ann"])
    assert team["Ann"].work({"stance": "favor"})["state"] == "finished"
    first = ok(team["Ann"].get(f"work/answers/{team.screen('Ann', 'i0')['id']}/"))
    ok(team["Ann"].answer(first, {"stance": "none"}, revision=first["revision"] + 1))
    assert ids(team["Ann"], label="stance:none") == ["i0"]
    assert b"#answer=" in Client().get(team.page("Ann", "answers")).content
    ok(team.round.act("close"))
    assert b"#answer=" not in Client().get(team.page("Ann", "answers")).content


def test_a_check_is_listed_found_and_marked_like_any_unit(api):
    team = Team(api, names=["Ann"], checks={"units": [CHECK], "share": 0.2}, repeats=0.2)
    team["Ann"].work({"stance": "favor"})
    [check] = listed(team["Ann"], q="élodie")["results"]
    everything = listed(team["Ann"])["results"]
    assert len({one["items"][0]["id"] for one in everything}) == len(everything) == 7
    alike = [{**one, "id": 0, "items": sorted(one["items"][0])} for one in everything]
    assert all(one == alike[0] for one in alike)
    assert ok(team["Ann"].put(f"work/assignments/{check['id']}/mark/", json={}))["marked"]
    assert ok(api.get(f"{team.round.path}discussion/marks/"))["results"][0]["check"]
    refusal(team.open(which="marked"), 409)


def test_a_mark_is_made_edited_and_removed_on_the_page(api):
    team = Team(api, names=["Ann", "Bob"], language="de", care={"start_blurred": True})
    team.code("Ann", "favor")
    client, page, unit = Client(), team.page("Ann", "answers"), team.screen("Ann", "i0")["id"]
    for note in ("First", "<b>Second"):
        assert client.post(page, {"assignment": unit, "note": note}).status_code == 302
    shown = client.get(page).content.decode()
    assert all(part in shown for part in ("&lt;b&gt;Second", 'lang="de"', "data-blurred", "Dafür"))
    assert client.post(team.page("Bob", "answers"), {"assignment": unit, "remove": "on"}).status_code == 404
    refusal(team["Bob"].get(f"work/answers/{unit}/"), 404)
    client.post(page, {"assignment": unit, "remove": "on"})
    assert ok(team["Ann"].get(f"work/assignments/{unit}/mark/")) == {"marked": False, "note": ""}


def test_the_answers_of_every_kind_are_listed(api):
    for kind, value, words in (
        ("agreement", lambda _: {"agree": False}, b"Disagree"),
        ("bws", lambda unit: {"best": unit["items"][0]["id"], "worst": unit["items"][1]["id"]}, b"Worst"),
    ):
        team = Team(api, kind, items=8, names=["Ann"])
        team["Ann"].work(value, most=1)
        page = Client().get(team.page("Ann", "answers")).content
        assert words in page
        assert b"Mark for discussion" not in page


def test_crowd_workers_get_none_of_it(api):
    round = api.launch()
    person = round.join()
    unit = person.held()[0]["id"]
    for path in ("home", "rounds/main/answers", f"answers/{unit}", f"assignments/{unit}/mark"):
        refusal(person.get(f"work/{path}/"), 403)
    assert b"coder/screen.js" not in Client().get(f"/join/{round.code}/").content
    assert Client().get(f"/join/{round.code}/home/").status_code == 403
