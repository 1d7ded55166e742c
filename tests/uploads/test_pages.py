"""The upload's page, posted to as a browser without scripts would."""

from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies.models import Upload


class Form(HTMLParser):
    """The values that a page's controls would send."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if tag == "select":
            self.select = attributes["name"]
        elif tag == "option" and "selected" in attributes:
            self.values.setdefault(self.select, []).append(attributes["value"])
        elif tag == "input" and (
            attributes.get("type") not in ("radio", "checkbox", "file") or "checked" in attributes
        ):
            self.values.setdefault(attributes["name"], []).append(attributes.get("value", "on"))


@pytest.fixture
def page(desk, signed_in):
    ada = signed_in("ada")

    def upload(content):
        file = SimpleUploadedFile("pilot.csv", content.encode())
        path = ada.post(f"/{desk.path}items/", {"action": "upload", "file": file}).url

        def press(action, **typed):
            values = Form(ada.get(path).text).values | typed
            return ada.post(path, values | {"action": action}, follow=True).text

        return path, press

    return upload


def test_an_untouched_form_changes_no_choice(desk, page):
    for content in (
        "id,text,city\n1,<b>Words</b>,A\n",
        "id,text,Ann,Bo\n5,Words,favor,none\n6,More,none,none\n",
    ):
        _, press = page(content)
        before = Upload.objects.first().choices
        assert "<b>" not in press("change") and Upload.objects.first().choices == before


def test_columns_are_mapped_and_texts_prepared(desk, page, signed_in):
    path, press = page("nr,message\n1,@ann Lanes now #q\n2,Cars\n")
    assert "cannot be imported yet" in press("import", **{"column-text": ""})
    assert "2 items" in press("change", **{"column-text": "message"})
    assert 'name="by" value="nr"' in press("change")
    assert "valid integer" in press("change", size="many")
    assert "1 item of 2" in press("change", keep="lanes, trams", strip_hashtags="#q #r", replace_users="on")
    assert "Import of pilot.csv" in press("import")
    desk.api.idle()
    assert [item["text"] for item in desk.listed("items")] == ["@user Lanes now"]
    ada = signed_in("ada")
    assert "How the texts were prepared" in ada.get(path).text
    assert b"".join(ada.get(path + "original").streaming_content).startswith(b"nr,message")
    assert "@ann Lanes now #q" in ada.get(f"/{desk.path}items/one/?id=1").text
    assert "Nothing to suggest" in ada.get(f"/{desk.path}items/targets/").text
    for stranger, status in ((signed_in("cleo", curator=desk.slug), 403), (signed_in("eve"), 404)):
        replies = [
            stranger.get(path),
            stranger.get(path + "original"),
            stranger.post(path, {"action": "discard"}),
        ]
        assert {reply.status_code for reply in replies} == {status}


def test_a_labelled_corpus_becomes_a_round_with_its_companions(desk, page):
    _, press = page("id,text,user,label\n1,Words,ann,favor\n2,More,bo,against\n")
    assert "2 judgments of 2 items by 2 annotators" in press("change", content="judgments")
    assert "people.csv" in press(
        "change", participants=SimpleUploadedFile("people.csv", b"annotator,age\nzed,3\n")
    )
    assert "people.csv" not in press("drop_participants")
    press("import", round="old", target="Lanes", pseudonyms="true")
    desk.api.idle()
    assert [answer["annotator"][:2] for answer in desk.answers("old")] == ["p-", "p-"]
