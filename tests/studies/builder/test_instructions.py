"""Instructions with their images, and the preview that shows them."""

from html.parser import HTMLParser

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from studies.models import Study
from studies.screens.instructions import MAX_IMAGE_BYTES, render_instructions
from tests.studies.web.scene import picture
from tests.support.clients import ok, refusal


def tags_in(html):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return tags


def upload(api, study, name, content):
    return api.post(f"studies/{study}/images/", files={"file": (name, content)})


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src=x onerror="alert(1)">',
        "[click](javascript:alert(1))",
        "[click](JaVa&#115;cript:alert(1))",
        "[click](data:image/png;base64,AAAA)",
        "![tracker](https://elsewhere.example/pixel.png)",
        '![a" onload="alert(1)](missing.png)',
        "| a |\n|--:|\n| b |",
    ],
)
def test_nothing_in_instructions_runs_or_loads(api, text):
    for tag, attributes in tags_in(render_instructions(Study.objects.get(slug=api.create()), text)):
        assert tag in {"p", "a", "img", "table", "thead", "tbody", "tr", "th", "td"}
        assert set(attributes) <= {"alt", "rel", "target"}


def test_instructions_show_markdown_and_the_studys_own_images(api):
    text = "**Read** the [guide](https://example.org/). ![Ours](straße%201.png) ![Theirs](theirs.png)"
    study = api.create({"slug": "main", "kind": "stance", "instructions": text}, items=2)
    url = ok(upload(api, study, "straße 1.png", picture()), 201)["url"]
    ok(upload(api, api.create(), "theirs.png", picture()), 201)
    tags = tags_in(ok(api.get(f"studies/{study}/rounds/main/preview/"))["round"]["instructions_html"])
    assert [tag for tag, _ in tags] == ["p", "strong", "a", "img", "img"]
    assert "noopener" in tags[2][1]["rel"]
    assert [attributes.get("src") for _, attributes in tags[3:]] == [url, None]
    served = Client().get(url)
    assert (served.content, served["Content-Type"]) == (picture(), "image/png")


def test_only_whole_pictures_are_taken_and_none_is_replaced(api):
    study = api.create()
    for content in (
        b'<svg xmlns="http://www.w3.org/2000/svg"/>',
        picture()[:50],
        picture(format="JPEG")[:-9],
        b"",
    ):
        assert "not a whole" in refusal(upload(api, study, "a.png", content), 400)
    refusal(upload(api, study, "a.png", picture() + bytes(MAX_IMAGE_BYTES)), 413)
    assert ok(upload(api, study, "a.png", picture())) == ok(upload(api, study, "a.png", picture()))
    assert "new name" in refusal(upload(api, study, "a.png", picture("red")), 409)


@pytest.mark.parametrize("kind", ["stance", "spans", "agreement", "bws"])
def test_a_preview_stores_nothing(api, signed_in, kind):
    settings = {"targets": ["safety"]} if kind == "spans" else {}
    study, ada = api.create({"slug": "main", "kind": kind, "settings": settings}, items=8), signed_in("ada")
    path = f"studies/{study}/rounds/main/"
    for _ in ("draft", "open"):
        with CaptureQueriesContext(connection) as queries:
            assert "Text number" in ada.get(f"/{path}preview/").text
            assert queries and all(query["sql"].startswith(("SELECT", "DECLARE")) for query in queries)
        with CaptureQueriesContext(connection) as queries:
            assert ok(api.get(path + "preview/"))["assignments"]
            assert queries and all(query["sql"].startswith(("SELECT", "DECLARE")) for query in queries)
        api.open(study, "main")


def test_too_few_items_for_a_tuple_are_refused(api):
    path = f"studies/{api.create({'slug': 'main', 'kind': 'bws'}, items=3)}/rounds/main/"
    assert "4" in refusal(api.get(path + "preview/"), 400)
    assert "4" in refusal(api.post(path + "open/"), 400)
    assert ok(api.get(path))["state"] == "draft"
