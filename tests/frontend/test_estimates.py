"""From the template to an estimate by period, and on to a larger sample, in Chromium."""

from playwright.sync_api import expect

from tests.frontend.annotator import button
from tests.frontend.test_report import PICTURES_LOADED
from tests.frontend.test_researcher import link
from tests.support.clients import ok
from tests.support.steps import pass_steps


def test_a_sample_of_the_templates_posts_gives_an_estimate_and_grows(server, live, desktop, axe):
    page, document = desktop, ok(live.get("templates/corpus-estimate/"))
    rounds = [one | {"checks": None, "quality": {}} for one in document.pop("rounds")]
    posts = live.get("templates/corpus-estimate/items.csv").content
    slug = live.create(*rounds, items=posts, consent=document["consent"])
    page.goto(server.sign_in_link("ada"))
    page.goto(f"{server.url}/studies/{slug}/rounds/sample/estimates/")
    page.get_by_label("Items to draw").fill("24")
    button(page, "Save the sample’s design").click()
    expect(page.get_by_text("The sample is drawn when you open the round.")).to_be_visible()
    pass_steps(person := live.open(slug, "sample").join())
    person.work(lambda screen: {"stance": "favor" if screen["items"][0]["id"] < "c19" else "against"})
    link(page, "Estimates").click()
    expect(page.get_by_role("heading", name="of the 34 items are")).to_be_visible()
    page.get_by_label("Break down by").select_option("date")
    page.get_by_label("Or split at a date").fill("2024-05-05")
    button(page, "Show").click()
    expect(page.get_by_role("heading", name="before 2024-05-05")).to_be_visible()
    page.evaluate(PICTURES_LOADED)
    axe(page)
    page.get_by_role("button", name="Draw").first.click()
    expect(page.get_by_text("drawn in 2 steps")).to_be_visible()
