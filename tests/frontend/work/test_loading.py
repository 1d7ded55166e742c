"""The first item takes three round trips, and a page never runs the files of two versions."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from studies.kinds import kinds
from tests.crowd.admission.test_way_in import launch as launch_study
from tests.frontend.annotator import TEXTS, button, expect_heading, expect_three_round_trips, visit
from tests.studies.kinds.test_contract import SETTINGS

FETCHED = "performance.getEntriesByType('resource').map(entry => [entry.name, entry.transferSize])"
EDITION = re.compile(r"edition-\w+")


@pytest.mark.parametrize("kind", kinds())
def test_the_first_item_takes_three_round_trips(launch, desktop, kind):
    expect_three_round_trips(desktop, launch(kind, TEXTS, settings=SETTINGS.get(kind, [{}])[0]).url)


def test_a_condition_costs_no_further_trip(launch, desktop):
    expect_three_round_trips(desktop, launch("stance", TEXTS, conditions=[{"key": "a"}, {"key": "b"}]).url)


def test_someone_who_comes_back_fetches_no_file(launch, desktop):
    url = launch("stance", TEXTS).url
    visit(desktop, url).goto("about:blank")
    fetched = visit(desktop, url).evaluate(FETCHED)
    assert [name for name, size in fetched if size and name.endswith((".js", ".css"))] == []
    assert [name for name, _ in fetched if name.endswith("work/next/")] == []


def test_a_module_asked_for_by_name_shares_the_page_s_state(launch, desktop):
    visit(desktop, launch("stance", TEXTS).url)
    assert desktop.evaluate("""async () => {
        const start = document.querySelector("script[type=module]").src;
        const [alone, joined] = await Promise.all(["guard.js", "main.js"].map((name) => import(new URL(name, start))));
        return Boolean(alone.guardKey) && alone.guardKey === joined.guardKey;
    }""")


@pytest.fixture
def before_upgrade(phone, tolerated):
    """Opens a link as if an older version had served it, and returns the upgrade."""
    tolerated.extend(["Failed to load resource", "Refused to apply style"])

    def open_old(url, files="**/edition-old/**"):
        page = httpx.get(url).text
        current = EDITION.search(page)[0]

        def serve(route):
            route.fulfill(response=route.fetch(url=EDITION.sub(current, route.request.url)))

        old = EDITION.sub("edition-old", page)
        phone.route(url, lambda route: route.fulfill(body=old, content_type="text/html"), times=1)
        phone.route(files, serve)
        phone.goto(url)
        return lambda: phone.unroute(files)

    return open_old


def editions_in(page):
    return {name for url, _ in page.evaluate(FETCHED) for name in EDITION.findall(url)}


def test_a_page_left_open_over_an_upgrade_reloads_before_it_takes_new_code(live, phone, before_upgrade):
    round = launch_study(live, items=1, recruitment={"codes": {"completed": "DONE1"}})
    upgrade = before_upgrade(round.url)
    expect(phone.locator(".unit")).to_be_visible()
    assert editions_in(phone) == {"edition-old"}
    upgrade()
    button(phone, "Favor").tap()
    expect(phone.get_by_label("Your completion code")).to_have_value("DONE1")
    assert "edition-old" not in editions_in(phone)
    assert len(round.answers()) == 1


def test_a_page_that_loads_during_an_upgrade_starts_again(launch, phone, before_upgrade):
    before_upgrade(launch("stance", TEXTS[:1]).url, files="**/edition-old/**/start.js")
    expect_heading(phone, "Loading")
    expect(phone.get_by_text("It keeps trying.")).to_be_visible()
    phone.unroute_all(behavior="wait")
    expect(phone.locator(".unit")).to_be_visible()
    assert "edition-old" not in editions_in(phone)
