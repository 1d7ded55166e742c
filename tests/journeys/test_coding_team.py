"""From the template to a release: three named coders calibrate, and recode under a codebook that has changed."""

import csv
import json
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.frontend.annotator import ANSWER_REQUESTS, button, expect_status
from tests.frontend.building import field, group, save
from tests.frontend.conftest import PHONE
from tests.journeys.coding_team import ANNE, BILAL, CHLOE, FIRST, NAMES, RECODED, Record, alphas_in, said
from tests.support.clients import OpenRound, ok
from tests.support.steps import pass_steps

STUDY = "centre-ville"
WORDS = {
    "favor": "Pour",
    "against": "Contre",
    "none": "Neutre",
    "safety": "Sécurité",
    "air": "Qualité de l’air",
    "noise": "Bruit",
    "pollution": "Pollution",
    "shops": "Commerces",
    "access": "Accès au centre",
    "other": "Aucun de ceux-ci",
    "cost": "Cost",
}
QUESTION = "Quels sont ses arguments ?"
DOUBT, NOTE = "Est-ce de l’ironie ?", "Oui : coder ce que l’auteur pense."


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def expect_image(page):
    page.locator("main img").first.evaluate("image => (image.loading = 'eager') && image.decode()")


class Coder:
    """Works in a browser, and leaves what is only more of the same to the participants' API."""

    def __init__(self, name, page, url, round, record):
        self.name, self.page, self.url, self.round, self.record = name, page, url, round, record
        items = ok(round.researcher.get(f"studies/{STUDY}/items/"))["results"]
        self.ids = {item["text"]: item["id"] for item in items}

    def begin(self):
        self.page.goto(self.url)
        self.page.get_by_role("checkbox").check()
        button(self.page, "Continuer").click()
        button(self.page, "Commencer").click()

    def click(self, script):
        """Answer the post on screen, whatever is filled in already."""
        page = self.page
        unit = page.locator(".unit:not([data-coded])")
        item = self.ids[unit.locator("#text").text_content()]
        value = self.record.note(self.name, item, said(script, self.name, item))
        expect(unit).to_contain_text("2025-0")
        expect_image(page)
        unit.evaluate("unit => unit.dataset.coded = ''")
        with page.expect_response(ANSWER_REQUESTS):
            self._choose(value)
        expect(page.locator(".unit[data-coded]")).to_have_count(0)

    def _choose(self, value):
        page = self.page
        button(page, WORDS[value["stance"]]).click()
        if "arguments" in value:
            wanted = [WORDS[key] for key in value["arguments"]]
            for name in WORDS.values():
                box = page.get_by_role("checkbox", name=name, exact=True, checked=True)
                if name not in wanted and box.count():
                    box.click()
            for name in wanted:
                page.get_by_role("checkbox", name=name, exact=True).check()
            button(page, "Suivant").click()

    def finish(self, script):
        expect_status(self.page, "Enregistré")
        self.page.goto("about:blank")

        def answer(screen):
            item = screen["items"][0]["id"]
            return self.record.note(self.name, item, said(script, self.name, item))

        with self.round.visitor() as person:
            pass_steps(person.enter(self.round, invitation=self.url.rpartition("=")[2]))
            assert person.work(answer)["state"] == "finished"

    def go_home(self):
        self.page.goto(self.url)
        button(self.page, "Vos phases").click()


def set_up(server, live, owner):
    """Returns the round and the coders' links."""
    owner.goto(server.sign_in_link("ada"))
    owner.goto(f"{server.url}/new-study/")
    link(owner, "A coding team, in French").click()
    owner.get_by_label("Title of your study").fill("Centre-ville")
    button(owner, "Use the sample items").click()
    link(owner, "Go to round").click()
    link(owner, "Centre-ville").click()
    link(owner, "Recruitment").click()
    link(owner, "People").click()
    owner.locator("textarea[name=names]").fill("\n".join(NAMES))
    button(owner, "Make links").click()
    links = [field(owner, f"Link of {name}").input_value() for name in NAMES]
    document = ok(live.get(f"studies/{STUDY}/"))
    document["rounds"][0]["seed"] = 1
    ok(live.put(f"studies/{STUDY}/", json=document))
    owner.goto(f"{server.url}/studies/{STUDY}/rounds/coding/")
    with owner.expect_navigation():
        button(owner, "Open round").click()
    opened = ok(live.get(f"studies/{STUDY}/rounds/coding/"))
    return OpenRound(live, STUDY, "coding", opened["join_code"], opened["join_url"]), links


def calibrate(owner, chloe, axe):
    phone = chloe.page
    chloe.go_home()
    link(phone, "Vos réponses").click()
    post = phone.locator("article", has_text="Merci qui")
    expect(post).to_contain_text("Transports")
    expect_image(phone)
    post.get_by_text("Marquer pour discussion").click()
    post.get_by_role("textbox").fill(DOUBT)
    button(post, "Enregistrer la marque").click()
    expect(phone.locator(".remark")).to_have_text(DOUBT)

    link(owner, "Discussion").click()
    owner.get_by_label("Those that coders have marked").check()
    button(owner, "Preview").click()
    button(owner, "Open for discussion").click()
    chloe.record.discussed.add("m05")
    expect(owner.locator(".compared thead th")).to_have_text(list(NAMES))
    expect(owner.locator(".compared .unusual")).to_contain_text("Favor")
    expect_image(owner)
    owner.locator("#accept-note").fill(NOTE)
    button(owner, f"Accept {ANNE}’s answer").click()
    expect(owner.locator("td.decided")).to_have_count(2)

    phone.reload()
    link(phone, "Discussion").first.click()
    expect(phone.get_by_text(NOTE)).to_be_visible()
    expect_image(phone)
    link(phone, "Modifier ma réponse").click()
    chloe.click(RECODED)
    expect(phone.locator(".before")).to_contain_text("Pour")
    axe(phone)


def change_the_codebook(owner):
    link(owner, "Codebook").click()
    link(owner, "Add in the builder").click()
    question = group(owner, "Question 1")
    button(question, "Add option").click()
    owner.keyboard.insert_text("Cost")
    expect(field(question, "Stored as").last).to_have_value("cost")
    save(owner)
    link(owner, "Go to round").click()
    link(owner, "Codebook").click()
    form = owner.get_by_role("form", name=QUESTION)
    for key in ("air", "noise"):
        field(form, WORDS[key]).check()
    field(form, "Name of the new label").fill("Pollution")
    button(form, "Preview the merge").click()
    button(owner, "Merge the labels").click()
    expect(owner.get_by_text("The codebook is now at version 3.")).to_be_visible()
    link(owner, "Recode items").click()
    owner.get_by_label("With these ids").fill("\n".join(RECODED))
    button(owner, "Preview").click()
    expect(owner.get_by_text("1 gold decision is taken back")).to_be_visible()
    button(owner, "Send back for recoding").click()
    expect(owner.get_by_role("heading", name="12 answers wait")).to_be_visible()


def test_a_team_codes_calibrates_recodes_and_releases_one_gold_table(server, live, new_page, axe):
    owner, record = new_page(), Record()
    round, links = set_up(server, live, owner)
    pages = new_page(), new_page(), new_page(**PHONE)
    coders = [Coder(*one, round, record) for one in zip(NAMES, pages, links, strict=True)]
    for coder in coders:
        coder.begin()
        for _ in range(2):
            coder.click(FIRST)
        coder.finish(FIRST)

    owner.goto(f"{server.url}/{round.path}")
    calibrate(owner, chloe := coders[2], axe)
    change_the_codebook(owner)
    record.gained = True
    chloe.page.reload()
    expect(chloe.page.get_by_text(NOTE)).to_be_visible()
    for coder in coders:
        coder.page.goto(coder.url)
        expect(coder.page.get_by_text("Fusionné dans")).to_be_visible()
        button(coder.page, "Continuer").click()
        coder.click(RECODED)
        coder.finish(RECODED)

    live.result(round.act("report"))
    link(owner, "Report").click()
    expect(owner.get_by_text(BILAL).first).to_be_attached()
    owner.get_by_role("navigation", name="Questions").get_by_role("link").last.click()
    expect(owner.get_by_text("5 of 9 answers")).to_be_visible()
    link(owner, "Team").click()
    expect(owner.get_by_role("row").filter(has_text=CHLOE).first).to_contain_text("12")
    link(owner, "Centre-ville").click()
    link(owner, "Releases").click()
    button(owner, "Make the release").click()
    link(owner, "Release 1").click(timeout=90_000)
    with owner.expect_download() as download:
        link(owner, "Download everything").click()
    with ZipFile(download.value.path()) as archive:
        files = {name.rpartition("/")[2]: archive.read(name).decode() for name in archive.namelist()}

    assert alphas_in(json.loads(files["coding.report.json"])) == record.alphas()
    gold = {row["item"]: row for row in csv.DictReader(files["coding.csv"].splitlines())}
    assert sorted(gold) == list(FIRST)
    assert {
        item: (gold[item]["label"], gold[item]["arguments.labels"]) for item in ("m03", "m04", "m05", "m10")
    } == {
        "m03": ("none", ""),
        "m04": ("favor", '["pollution"]'),
        "m05": ("against", '["access"]'),
        "m10": ("against", '["cost"]'),
    }
    assert {"coding.later.csv", "coding.replaced.csv", "coding.codebook.csv"} < set(files)
    assert not [name for name in NAMES if any(name in text for text in files.values())]
