"""Opening items for discussion, and who sees what of them."""

import re
from html import unescape

import pytest
from django.test import Client

from gold.calibration.display import compared_rows
from gold.calibration.queries import Discussion
from studies.screens.answer_words import AnswerWords
from tests.gold.calibration.team import Team
from tests.gold.made import decide, look, span
from tests.studies.images.made import BLUE, RED, drawn
from tests.support.clients import ok, refusal, some_items
from tests.support.in_process import round_of

SEEN = "work/rounds/main/discussion/"


def seen_by(person, **query):
    return ok(person.get(SEEN, params=query))["results"]


def previewed(team, **choice):
    return ok(team.api.post(f"{team.round.path}discussion/preview/", json=choice))


def table(team, item):
    """By question: whether it differs, and each column's parts, with ≠ for an unusual one and − for a lacking one."""
    round = round_of(team.round)
    rows = compared_rows(
        AnswerWords(round, round.spec.wording), Discussion(round, round.enrolments.first()).read([item])[0]
    )

    def words(cell):
        parts = ["≠" * (part in cell.unusual) + part.words for part in cell.now.parts]
        return " ".join([*(parts or [cell.now.absence]), *(f"−{part.words}" for part in cell.lacking)])

    return {row.heading: (row.differs, [words(cell) for cell in row.cells]) for row in rows}


def test_nothing_is_seen_of_an_item_that_is_not_open(team):
    assert seen_by(team["Ann"]) == []
    assert ok(team.open(ids=["i0"])) == {"ids": ["i0"]}
    [one] = seen_by(team["Cy"])
    assert [(said["name"], said["value"], said["annotator"]) for said in one["answers"]] == [
        ("Ann", {"stance": "favor"}, None),
        ("Bob", {"stance": "against"}, None),
    ]
    closed, unknown = (refusal(team["Ann"].get(SEEN, params={"item": key}), 404) for key in ("i1", "zz"))
    assert closed == unknown
    page = Client().get(team.page("Ann", "discussion", item="i1"))
    assert page.status_code == 404
    assert b"Bob" not in page.content


def test_only_the_rounds_invited_coders_see_it(api):
    team = Team(api, study={"recruitment": {"source": "link"}})
    stranger = team.round.join()
    for name in ("Ann", "Bob"):
        team.code(name, "favor")
    ok(
        api.post(
            f"studies/{team.round.study}/participants/{team['Bob'].pseudonym}/exclude/",
            json={"reason": "Left"},
        )
    )
    ok(team.open(ids=["i0"]))
    assert [said["name"] for said in seen_by(team["Ann"])[0]["answers"]] == ["Ann"]
    refusal(stranger.get(SEEN), 403)
    refusal(team["Bob"].get(SEEN), 403)
    ok(api.post(f"studies/{team.round.study}/recruits/", json={"names": ["Dee"]}))
    team.invited["Dee"] = round_of(team.round).study.recruits.get(identifier="Dee")
    assert Client().get(team.page("Dee", "discussion")).status_code == 404
    address = team.page("Ann", "discussion")
    assert api.delete(f"studies/{team.round.study}/recruits/{team.invited['Ann'].pk}/").status_code == 204
    assert Client().get(address).status_code == 403


def test_the_preview_says_who_has_not_coded_the_items(team):
    preview = previewed(team, which="disputed")
    assert [(one["id"], one["not_coded_by"]) for one in preview["items"]] == [
        (key, ["Cy"]) for key in ("i0", "i1", "i5")
    ]
    assert (preview["not_coded"], preview["awaited"]) == ({"Cy": 3}, 3)
    assert seen_by(team["Ann"]) == []


def test_each_way_of_choosing_passes_over_what_is_open(team):
    assert "No coder has marked" in refusal(team.open(which="marked"), 409)
    ok(team.mark("Bob", "i1", "Irony?"))
    assert ok(team.open(which="marked"))["ids"] == ["i1"]
    assert ok(team.open(which="disputed"))["ids"] == ["i0", "i5"]
    handful = [one["id"] for one in previewed(team, which="random", count=2)["items"]]
    assert ok(team.open(which="random", count=2))["ids"] == handful
    assert len({"i2", "i3", "i4"} & set(handful)) == 2
    assert "open already" in refusal(team.open(ids=["i0"]), 409)
    assert "no item “zz”" in refusal(team.open(ids=["i2", "i3", "i4", "zz"]), 400)
    assert seen_by(team["Ann"], item="i1")[0]["marks"] == [{"name": "Bob", "note": "Irony?"}]
    assert len(seen_by(team["Ann"])) == 5
    assert b"Irony?" in Client().get(team.page("Ann", "discussion", item="i1")).content


def test_own_views_and_crowds_are_not_discussed(api):
    assert "own views" in refusal(Team(api, "agreement").open(ids=["i0"]), 409)
    crowd = api.launch()
    crowd.join()
    assert "invited coders" in refusal(crowd.act("discussion", ids=["i0"]), 409)


def test_a_private_note_stays_private_until_its_curator_shares_it(team, signed_in):
    assert "not open" in refusal(
        decide(team.round, "i0", "edit", labels={"stance": "favor"}, shared=True), 409
    )
    ok(decide(team.round, "i0", "edit", labels={"stance": "favor"}, note="Bob is careless"))
    ok(team.open(ids=["i0"]))
    assert seen_by(team["Bob"])[0]["decision"] == {
        "excluded": False,
        "labels": {"stance": "favor"},
        "spans": None,
        "note": "",
    }
    ada, path = signed_in("ada"), f"/{team.round.path}"
    for page in (ada.get(f"{path}discussion/meeting/"), Client().get(team.page("Bob", "discussion"))):
        assert page.status_code == 200
        assert b"careless" not in page.content
    assert b'name="shared">' in ada.get(f"{path}curate/?item=i0").content

    form = {
        "action": "accept",
        "revision": 1,
        "annotator": team["Bob"].pseudonym,
        "note": "Sarcasm",
        "shared": "on",
    }
    form["basis"] = look(team.round, "i0")["basis"]
    assert ada.post(f"{path}discussion/meeting/?item=i0", form).status_code == 302
    assert look(team.round, "i0")["decision"]["labels"] == {"stance": "against"}
    assert b"Sarcasm" in Client().get(team.page("Ann", "discussion")).content


def test_later_changes_are_marked_beside_the_blind_answer(team):
    ok(team.open(ids=["i0"]))
    team.answer("Bob", "i0", "favor")
    team.answer("Cy", "i0", "none")
    assert [(one["later"], one["blind_value"]) for one in seen_by(team["Ann"])[0]["answers"]] == [
        (None, None),
        ("changed", {"stance": "against"}),
        ("added", None),
    ]
    assert look(team.round, "i0")["later"] == 2
    assert table(team, "i0") == {"Stance": (True, ["Favor", "Favor", "≠None"])}


def test_an_owner_opens_what_the_preview_showed(team, signed_in):
    ada, path = signed_in("ada"), f"/{team.round.path}discussion/"
    page = ada.post(path, {"action": "preview", "which": "chosen", "ids": "i5\r\n i0 \r\n"}).content.decode()
    assert "has not coded 2 of them" in page
    ids = unescape(re.search(r'name="ids" value="([^"]+)"', page)[1])
    assert ada.post(path, {"action": "open", "ids": ids}).url.endswith("/meeting/")
    assert [one["item"]["id"] for one in seen_by(team["Cy"])] == ["i0", "i5"]
    viewer = signed_in("vic", viewer=team.round.study)
    for address in (path, f"{path}meeting/"):
        assert b">Bob<" not in ok_page(viewer, address)
    assert b">Bob<" in ok_page(ada, f"{path}meeting/")


def ok_page(client, address):
    response = client.get(address)
    assert response.status_code == 200
    return response.content


def test_sets_and_hidden_questions_are_compared_among_those_who_were_asked(api):
    questions = [
        {"key": "relevant", "type": "choice", "options": ["yes", "no"]},
        {
            "key": "frames",
            "type": "multiple",
            "options": ["cost", "safety", "health"],
            "show_if": {"relevant": ["yes"]},
        },
        {"key": "why", "type": "text", "required": False},
    ]
    team = Team(api, "rating", names=("Ann", "Bob", "Cy", "Dee"), settings={"questions": questions})
    for name, frames in (("Ann", ["cost", "safety"]), ("Bob", ["cost"]), ("Cy", ["safety", "health"])):
        team.code(name, {"relevant": "yes", "frames": frames})
    team.code("Dee", {"relevant": "no"})
    ok(team.open(ids=["i0"]))
    ok(decide(team.round, "i0", "accept", annotator=team["Ann"].pseudonym))
    assert table(team, "i0") == {
        "Relevant": (True, ["Yes", "Yes", "Yes", "≠No", "Yes"]),
        "Frames": (True, ["Cost Safety", "Cost −Safety", "Safety ≠Health −Cost", "Not asked", "Cost Safety"]),
    }


def test_a_spans_own_answer_tells_it_apart(api):
    team = Team(
        api,
        "spans",
        settings={"targets": ["parking"], "span_question": {"options": ["explicit", "implicit"]}},
    )
    marked = span(some_items(1)[0]["text"], "parking")
    for name, answer in (("Ann", "explicit"), ("Bob", "implicit")):
        team.code(name, {"stance": "favor", "spans": [marked | {"answer": answer}]})
    ok(team.open(ids=["i0"]))
    assert table(team, "i0")["Marked passages"] == (
        True,
        ["≠Parking, Against, Explicit", "≠Parking, Against, Implicit"],
    )


def test_spans_are_compared_and_marked_in_the_text(api):
    team = Team(api, "spans", settings={"targets": ["parking", "safety"]})
    text = some_items(1)[0]["text"]
    parking, safety = span(text, "parking"), span(text, "safety", "safety", "favor")
    for name, spans in (("Ann", [parking]), ("Bob", [parking, safety]), ("Cy", [])):
        team.code(name, {"stance": "favor", "spans": spans})
    ok(team.open(ids=["i0"]))
    assert table(team, "i0") == {
        "Stance": (False, ["Favor"] * 3),
        "Marked passages": (
            True,
            ["Parking, Against", "Parking, Against ≠Safety, Favor", "– −Parking, Against"],
        ),
    }
    assert b'<mark class="favor">safety</mark>' in Client().get(team.page("Cy", "discussion")).content


@pytest.mark.parametrize("how", ["withdrawal", "removal"])
def test_erasure_reaches_the_discussion(team, how):
    ok(team.mark("Bob", "i0", "Names a person"))
    ok(team.open(ids=["i0"]))
    if how == "withdrawal":
        ok(team["Bob"].post("work/withdraw/"))
        [one] = seen_by(team["Ann"])
        assert ([said["name"] for said in one["answers"]], one["marks"]) == (["Ann"], [])
    else:
        ok(team.api.post(f"studies/{team.round.study}/items/remove/", json={"ids": ["i0"]}))
        assert seen_by(team["Ann"]) == []
    assert ok(team.api.get(f"{team.round.path}discussion/marks/"))["results"] == []


def test_an_image_is_served_to_the_team_only_once_its_item_is_open(api):
    items = [item | {"image": f"{item['id']}.png"} for item in some_items(2)]
    team = Team(api, items=items, images={"i0.png": drawn(RED), "i1.png": drawn(BLUE)})
    first, second = (
        item["code"] for item in round_of(team.round).study.items.values_list("image_file", flat=True)
    )

    def statuses(code, item):
        page = Client().get(team.page("Cy", "discussion", item=item).replace("/?", f"/images/{code}?"))
        return {page.status_code, team["Cy"].get(f"{SEEN}images/{code}", params={"item": item}).status_code}

    assert statuses(first, "i0") == {404}
    ok(team.open(ids=["i0"]))
    assert statuses(first, "i0") == {200}
    assert statuses(second, "i0") == statuses(second, "i1") == {404}


def test_one_answer_is_not_called_alike(api, signed_in):
    team = Team(api, items=1)
    team.code("Ann", "favor")
    ok(team.open(ids=["i0"]))
    page = signed_in("ada").get(f"/{team.round.path}discussion/").text
    assert "Only one" in page
    assert "Alike" not in page
