import io

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db.models.signals import post_delete

from studies.jobs import start_job
from studies.models import Answer, Item, Job, Study
from studies.signals import study_deleted
from tests.studies.web.scene import items, pages_of, picture
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

PAGES = pages_of("lanes")
SETTINGS = "/studies/lanes/settings/"


def file(name, content):
    stream = io.BytesIO(content)
    stream.name = name
    return stream


def test_a_refused_document_names_the_fault_and_keeps_what_was_typed(ada):
    page = ada.post(
        "/new-study/", {"action": "save", "document": "slug: a\nrounds: [{slug: b, kind: stanse}]"}
    )
    assert page.status_code == 400
    assert "rounds[0].kind" in page.text and "Did you mean “stance”?" in page.text
    assert "{slug: b, kind: stanse}" in page.text
    assert not Study.objects.exists()


def test_the_downloaded_document_is_the_same_study(round, api, ada):
    before = ok(api.get("studies/lanes/"))
    document = ada.get("/studies/lanes/document.yaml").getvalue().decode()
    revision = ada.get(PAGES["document"]).context["boot"]["revision"]
    ok(ada.post(PAGES["document"], {"action": "save", "document": document, "revision": revision}))
    assert ok(api.get("studies/lanes/")) == before
    page = ada.post(PAGES["document"], {"action": "image", "file": file("a b.png", picture())}, follow=True)
    assert "![Description](a%20b.png)" in page.text


def test_a_round_is_paused_closed_and_reopened(round, api, ada):
    for action, state in (("pause", "paused"), ("open", "open"), ("close", "closed"), ("open", "open")):
        assert ada.post(PAGES["round"], {"action": action}).status_code == 302
        assert ok(api.get(round.path))["state"] == state
    page = ada.post(PAGES["draft"], {"action": "pause"})
    assert page.status_code == 409 and "cannot be paused" in page.text
    assert ada.post(PAGES["round"], {"action": "explode"}).status_code == 400


def test_the_home_says_what_needs_attention(round, api, ada):
    vote = api.open("lanes", "vote")
    for _ in range(3):
        vote.join().work({"agree": True})
    api.result(api.upload("lanes", items(1, first=8)))
    failed = start_job("import_items", Study.objects.get())
    Job.objects.filter(pk=failed.pk).update(state="failed", error="Row 3 is empty.", finished=failed.created)
    page, listed = ada.get(PAGES["study"]).text, ok(api.get("studies/lanes/attention/"))["results"]
    for words in ("Row 3 is empty.", "can be closed", "have not been taken in", "skipped 5 times"):
        assert words in page
        assert any(words in notice["text"] for notice in listed)
    for name in ("round", "draft"):
        ada.post(PAGES[name], {"action": "add_items"})
    assert "have not been taken in" not in ada.get(PAGES["study"]).text


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "SAFE children"}, ["001", "003"]),
        ({"q": "002"}, ["002"]),
        ({"topic": "parking"}, ["000", "002"]),
        ({"q": "children", "topic": "parking"}, []),
        ({"q": "ärger(!)"}, ["a/ö?"]),
        ({"q": "%"}, []),
    ],
)
def test_items_are_searched_and_filtered(api, ada, query, found):
    api.create(slug="lanes", items=[*items(4), {"id": "a/ö?", "text": "Viel Ärger(!)"}])
    assert [item.key for item in ada.get(PAGES["items"], query).context["page"]] == found
    assert [item["id"] for item in ok(api.get("studies/lanes/items/", params=query))["results"]] == found


def test_an_item_shows_its_own_answers_in_every_round(round, other, api, ada):
    api.open("lanes", "rank").join().work(
        lambda unit: {"best": unit["items"][0]["id"], "worst": unit["items"][1]["id"]}
    )
    said = ada.get(PAGES["item"]).context["answers"]
    assert [(each.skip, each.lines) for each in said if each.round.slug == "label"] == [
        ("The target is unclear", []),
        ("", ["Favor", "Remark: Probably <i>ironic</i>"]),
    ]
    ranked = [each.lines for each in said if each.round.slug == "rank"]
    assert ranked and all(lines in (["Best"], ["Worst"], ["Neither best nor worst"]) for lines in ranked)
    listed = ok(api.get("studies/lanes/items/answers/", params={"id": "001"}))["results"]
    assert len(listed) == len(said) and all("001" in row["items"] and not row["excluded"] for row in listed)
    assert ada.get("/studies/lanes/items/one/?id=1").status_code == 404
    assert "id" in refusal(api.get("studies/lanes/items/answers/"), 400)


def test_skips_and_comments_reach_the_researcher_as_text(round, api, ada):
    round.join().work({"stance": "none", "remark": ""}, most=1)
    round.join().work({"stance": "none"}, most=1)
    assert ada.get(PAGES["skips"]).text.count("The target is unclear") == 5
    assert ada.get(PAGES["comments"]).text.count("Probably &lt;i&gt;ironic&lt;/i&gt;") == 8
    assert ok(api.get(round.path + "comments/"))["count"] == 8
    assert "&lt;b&gt;Cars&lt;/b&gt;" in ada.get(PAGES["items"]).text
    assert "To invite a comment" in ada.get(PAGES["draft"] + "feedback/comments/").text


def test_only_owners_are_offered_to_cancel_a_job(api, ada, signed_in):
    job = ok(api.upload(api.create(slug="lanes"), items(2)))["id"]
    vic = signed_in("vic", viewer="lanes")
    assert "Cancel" in ada.get(f"/jobs/{job}/").text and "Cancel" not in vic.get(f"/jobs/{job}/").text
    assert vic.post(f"/jobs/{job}/cancel/").status_code == 403
    assert ada.post(f"/jobs/{job}/cancel/").headers["HX-Refresh"] == "true"
    late = ada.post(f"/jobs/{job}/cancel/")
    assert (late.status_code, late.headers["HX-Refresh"]) == (409, "true")
    run_queued_jobs()
    assert "Cancelled." in ada.get(PAGES["items"]).text and not Item.objects.exists()


def test_archiving_closes_rounds_and_keeps_the_data(round, api, ada):
    ada.post(SETTINGS, {"action": "archive"})
    assert ok(api.get(round.path))["state"] == "closed" and len(round.answers()) == 8
    assert "archived" in refusal(round.act("open"), 409)
    assert "Archived (1)" in ada.get("/").text
    ada.post(SETTINGS, {"action": "restore"})
    assert ok(round.act("open"))["state"] == "open"


def test_deleting_leaves_no_row_and_spares_other_studies(other, api, ada, request):
    def rows():
        ours = [model for model in apps.get_models() if not model.__module__.startswith("django.")]
        return {model: model.objects.count() for model in ours if model.__name__ != "AuditEntry"}

    before = rows()
    round = request.getfixturevalue("round")
    ok(api.post("studies/lanes/members/", json={"name": "never-came"}))
    ok(api.post("account/tokens/", json={"name": "Mine", "study": "lanes"}))
    assert ada.post(SETTINGS, {"action": "delete", "confirm": "lane"}).status_code == 400
    assert ada.post(SETTINGS, {"action": "delete", "confirm": "lanes"}).url == "/"
    assert ada.get(PAGES["study"]).status_code == ada.get(f"/join/{round.code}/").status_code == 404
    run_queued_jobs()
    assert rows() == before
    assert not User.objects.filter(username="never-came").exists()
    assert len(other.answers("skips")) == 1
    api.create(slug="lanes")


def test_deleting_lets_apps_remove_their_files(round, api, settings, django_capture_on_commit_callbacks):
    heard = []

    def before_erasing(study, **signal):
        heard.append(study.rounds.count())

    def after_each(instance, **signal):
        heard.append(instance.value or instance.skip)

    files = set(settings.DATA_DIR.glob("uploads/*"))
    ok(api.upload("lanes", items(2, first=8)))
    study_deleted.connect(before_erasing)
    post_delete.connect(after_each, Answer)
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete("studies/lanes/?confirm=lanes").status_code == 204
        run_queued_jobs()
    assert heard[0] == 3 and len(heard[1:]) == 13
    assert set(settings.DATA_DIR.glob("uploads/*")) == files


def test_a_round_with_its_own_prompts_needs_no_items(api, ada):
    api.create({"slug": "ideas", "kind": "elicit", "settings": {"prompts": ["Parking"]}}, slug="lanes")
    address = "/studies/lanes/rounds/ideas/"
    assert "Upload items" not in ada.get("/studies/lanes/").text
    assert "Open round" in ada.get(address).text
    assert "Close round" in ada.post(address, {"action": "open"}, follow=True).text


def test_later_items_are_offered_only_to_rounds_that_can_take_them(api, ada):
    listed = api.launch(lists=2)
    api.result(api.upload(listed.study, items(1)))
    assert "balanced" in refusal(listed.act("add-items"), 409)
    assert "Take in new items" not in ada.get(f"/{listed.path}").text
    assert not ok(api.get(f"studies/{listed.study}/attention/"))["results"]


def test_an_archived_study_takes_in_nothing(round, api):
    api.result(api.upload("lanes", items(1, first=8)))
    ok(api.post("studies/lanes/archive/"))
    assert "archived" in refusal(api.upload("lanes", items(1, first=9)), 409)
    assert "closed" in refusal(round.act("add-items"), 409)
