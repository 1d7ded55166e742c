"""What the builder asks of the server: checks, previews of unsaved edits, and saves that overwrite nobody."""

import json
import re
from io import BytesIO

from studies.builder.templates import TEMPLATES
from studies.models import AuditEntry
from tests.support.clients import ok, refusal


def check(client, study, document, **fields):
    sent = {"action": "check", "document": json.dumps(document), **fields}
    return ok(client.post(f"/studies/{study}/document/check/", sent))


def boot_of(preview):
    return json.loads(re.search(r'<script id="boot"[^>]*>(.*?)</script>', preview["html"])[1])


def test_every_template_is_previewed_and_created_under_a_free_slug(api, signed_in):
    ada = signed_in("ada")
    for number, template in enumerate(TEMPLATES, 1):
        page, slug = f"/new-study/{template.name}/", f"mine-{number}".removesuffix("-1")
        assert ada.get(page).status_code == 200
        assert ada.post(page, {"action": "later", "title": "Mine!"}).url == f"/studies/{slug}/document/"
        document = ok(api.get(f"studies/{slug}/"))
        for round in document["rounds"]:
            reply = check(ada, slug, document, round=round["slug"])
            preview = reply["preview"]
            assert not reply["obstacles"]
            assert boot_of(preview)["preview"][0]["kind"] == round["kind"] and not preview["notes"]


def test_the_sample_items_are_there_at_once(api, signed_in):
    signed_in("ada").post("/new-study/relatedness/", {"action": "samples", "title": "核电"})
    assert {item["columns"]["source"] for item in ok(api.get("studies/study/items/"))["results"]} == {
        "model-written"
    }


def test_a_file_that_cannot_be_read_leaves_the_study_and_says_why(api, signed_in):
    file = BytesIO(b"PK\x03\x04 broken")
    file.name = "texts.xlsx"
    page = signed_in("ada").post("/new-study/relatedness/", {"action": "upload", "file": file}, follow=True)
    assert "notice danger" in page.text and "texts.xlsx" in page.text
    assert ok(api.get("studies/relatedness-ratings/"))["title"] == "Relatedness ratings"


def test_the_preview_shows_unsaved_edits_and_stores_nothing(api, signed_in):
    study = api.create({"slug": "label", "kind": "stance", "instructions": "Old"}, items=3)
    viewer, saved = signed_in("vic", viewer=study), ok(api.get(f"studies/{study}/"))
    entries = AuditEntry.objects.count()
    wrong = {"units": [{"texts": "Choose yes.", "expected": {"stance": "yes"}}]}
    round = {**saved["rounds"][0], "instructions": "New", "checks": wrong}
    edited = {**saved, "consent": {"text": "Do you agree?"}, "rounds": [round]}
    reply = check(viewer, study, edited, screen="consent")
    preview, [obstacle] = reply["preview"], reply["obstacles"]
    assert preview["screens"] == ["consent", "instructions", "item"] and not preview["standIns"]
    assert "Check 1: Unknown stance label “yes”" in obstacle["message"]
    assert obstacle["field"] == "rounds[0].checks.units[0].expected"
    rehearsal = boot_of(preview)["rehearsal"]
    assert "Do you agree?" in str(rehearsal["before"]) and "New" in rehearsal["round"]["instructions_html"]
    assert ok(api.get(f"studies/{study}/")) == saved and AuditEntry.objects.count() == entries
    assert signed_in("eve").post(f"/studies/{study}/document/check/", {"action": "check"}).status_code == 404


def test_an_unsafe_edit_is_named_before_it_is_saved(api, signed_in):
    study = api.launch().study
    document = ok(api.get(f"studies/{study}/"))
    labels = document["rounds"][0]["settings"]["labels"]
    labels[0]["name"] = "Pro"
    assert ok(api.post(f"studies/{study}/validate/", json=document)) == document
    labels[1]["key"] = "con"
    [fault] = check(signed_in("ada"), study, document)["faults"]
    assert fault["field"] == "rounds[0].settings.labels[1].key" and "answers depend on" in fault["message"]
    assert "answers depend on" in refusal(api.post(f"studies/{study}/validate/", json=document), 409)


def test_a_save_from_an_older_revision_is_refused(api, signed_in):
    study, ada = api.create({"slug": "label", "kind": "stance"}), signed_in("ada")
    read, page = api.get(f"studies/{study}/"), f"/studies/{study}/document/"
    revision, tag = ada.get(page).context["boot"]["revision"], {"If-Match": read.headers["ETag"]}
    ok(api.put(f"studies/{study}/", json={**ok(read), "title": "First"}, headers=tag))
    assert "Someone else has saved" in refusal(api.put(f"studies/{study}/", json=ok(read), headers=tag), 412)
    late = ada.post(page, {"action": "save", "document": read.text, "revision": revision})
    assert (
        ok(late, 412)["theirs"]["document"]["title"] == ok(api.get(f"studies/{study}/"))["title"] == "First"
    )
