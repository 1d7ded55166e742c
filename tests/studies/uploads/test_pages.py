"""The upload's page, posted to as a browser without scripts would."""

from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies.judgments import Layout
from studies.models import Upload
from tests.studies.judgments.test_kept_files import FILES
from tests.studies.uploads.test_layouts import SCALE


class Form(HTMLParser):
    """The values that a page's controls would send."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select, self.area = {}, None, None
        self.feed(html)

    def handle_data(self, data):
        if self.area:
            self.values[self.area], self.area = [data], None

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if tag == "textarea":
            self.area = attributes["name"]
        elif tag == "select":
            self.select = attributes["name"]
        elif tag == "option" and "selected" in attributes:
            self.values.setdefault(self.select, []).append(attributes["value"])
        elif tag == "input" and (
            attributes.get("type") not in ("radio", "checkbox", "file") or "checked" in attributes
        ):
            self.values.setdefault(attributes["name"], []).append(
                attributes.get("value", "on" if "checked" in attributes else "")
            )


@pytest.fixture
def page(desk, signed_in):
    ada = signed_in("ada")

    def upload(content, name="pilot.csv"):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        path = ada.post(f"/{desk.path}items/", {"action": "upload", "file": file}).url

        def press(action, query="", **typed):
            values = Form(ada.get(path + query).text).values | typed
            return ada.post(path + query, values | {"action": action}, follow=True).text

        return path, press

    return upload


def test_an_untouched_form_changes_no_choice(desk, page):
    for content in (
        "id,text,city\n1,<b>Words</b>,A\n",
        "id,text,Ann,Bo\n5,Words,favor,none\n6,More,none,none\n",
        SCALE,
        (FILES / "missing_NA.csv").read_bytes(),
        (FILES / "decimal_comma.csv").read_bytes(),
        (FILES / "sheet_per_coder.xlsx").read_bytes(),
    ):
        _, press = page(content)
        before = Upload.objects.first().choices
        assert "<b>" not in press("change") and Upload.objects.first().choices == before


def test_columns_are_mapped_and_texts_prepared(desk, page, signed_in):
    path, press = page("nr,message\n1,@ann Lanes now #q\n2,Cars\n")
    assert "cannot be imported yet" in press("import", **{"role-1": ""})
    assert "2 items" in press("change", **{"role-1": "text"})
    assert 'name="by" value="nr"' in press("change")
    assert "Sample size: Enter a whole number" in press("change", size="many")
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


def chosen():
    return Layout.model_validate(Upload.objects.first().choices["layout"]).decided()


def test_only_what_was_changed_is_sent_back(page):
    _, press = page((FILES / "ratings_minus99.csv").read_bytes())
    assert "How should this file be read?" in press("import")
    assert "by 3 annotators" in press("change", answer="0") and chosen() == {"missing": ["-99"]}
    columns = Upload.objects.first().preview["columns"]
    assert "by 2 annotators" in press("change", **{f"role-{columns.index('Cy')}": "ignored"})
    assert chosen()["columns"] == {"annotators": ["Ann", "Bo"], "ignored": ["Cy"]}
    assert "of 18 items" in press("change", skip_rows="2, 3", level="interval")
    assert chosen().keys() == {"missing", "columns", "skip_rows", "level"}
    assert "Header row (0 for none): Enter a whole number" in press("change", header="top")
    assert "How should this file be read?" in press("change", answer="afresh") and chosen() == {}


def test_a_layout_is_saved_and_reads_the_next_file(page, signed_in):
    path, press = page(SCALE)
    assert "Treat them as ordinal" in press("change")
    assert "Treat them as ordinal" not in press("change", answer="ordinal")
    saved = b"".join(signed_in("ada").get(path + "layout.json").streaming_content)
    _, press = page(SCALE.replace("always", "often"))
    assert "is no layout" in press("change", saved=SimpleUploadedFile("notes.json", b'{"colour": 1}'))
    assert "never&#x27;, &#x27;sometimes" in press("change", saved=SimpleUploadedFile("layout.json", saved))
    assert (Upload.objects.first().preview["kind"], len(chosen()["labels"])) == ("rating", 4)


def test_hundreds_of_columns_are_shown_in_parts_and_mapped_by_range(page):
    rows = [[f"t{row}", *("ab"[(row + (row * n % 7 == 1)) % 2] for n in range(400))] for row in range(9)]
    _, press = page("\n".join(map(",".join, [["id", *(f"coder {n}" for n in range(400))], *rows])))
    html = press("change", "?column=391", **{"role-400": "ignored"})
    assert "by 399 annotators" in html and "Columns 391 to 401 of 401" in html and 'name="role-0"' not in html
    assert "by 99 annotators" in press(
        "change", range="", **{"range-first": 101, "range-last": 401, "range-role": "ignored"}
    )
    assert "from 1 to 401" in press("change", range="", **{"range-first": "x"})


def test_a_refusal_or_a_doubt_about_items_is_settled_by_one_button(page):
    assert "Skip these 2 rows" in (press := page("id,text\n1,Words\n2,\n3, \n")[1])("change")
    assert "1 item of 3" in press("change", answer="skip-empty")
    assert "It is a text" in (press := page("Night trains are a joy\nI never slept\n")[1])("change")
    assert "2 items" in press("change", answer="no-header")


def test_a_new_study_begins_with_coders_files_and_takes_more(desk, signed_in):
    ada, files = signed_in("ada"), [path.open("rb") for path in sorted((FILES / "file_per_coder").iterdir())]
    with files[0], files[1], files[2]:
        path = ada.post("/new-study/", {"action": "judgments", "file": files[:2]}).url
        html = ada.get(path).text
        assert "40 judgments of 20 items by 2 annotators" in html
        ada.post(path, Form(html).values | {"action": "import"})
        desk.api.idle()
        path = ada.post(path, {"action": "add", "file": files[2]}).url
    values = Form(ada.get(path).text).values
    assert values["annotator"] == ["Cy"]
    ada.post(path, values | {"action": "import", "annotator": "Cyril"})
    desk.api.idle()
    assert "20 judgments added to the round “judgments”" in ada.get(path).text
    assert Upload.objects.first().study.participants.last().pseudonym == "Cyril"


def test_a_preparation_is_shown_as_it_was_chosen_and_a_refused_one_as_it_was_typed(page):
    _, press = page("id,text,city\n1,Lanes now,A\n2,Lanes later,B\n3,Cars,A\n")
    steps = {
        "keep": "lanes",
        "drop": "x, y",
        "min": "2",
        "outliers": "on",
        "near": "first",
        "similarity": "0.9",
    }
    press("change", **steps, size="1", by="city", seed="7", allocation="equal", spell_emoji="de")
    plan = Upload.objects.first().choices["prepare"]
    assert plan["sample"] == {"size": 1, "by": ["city"], "allocation": "equal", "seed": 7}
    assert plan["near_duplicates"] == {"similarity": 0.9, "keep": "first"}
    assert plan["length"] == {"min": 2, "max": None, "outliers": True}
    press("change")
    for action in ("change", "import"):
        shown = Form(press(action, keep="trams", max="long")).values
        assert (shown["keep"], shown["max"], shown["by"]) == (["trams"], ["long"], ["city"])
    assert Upload.objects.first().choices["prepare"] == plan
