"""The report in a browser, for each shape of data."""

from random import Random

import pytest
from playwright.sync_api import expect

from tests.agreement.reports.made import analyze, page_path, report_of
from tests.support.clients import some_items

ITEMS = [item | {"topic": ("Parking", "Safety")[n % 2]} for n, item in enumerate(some_items(6))]
QUESTIONS = [{"key": "offence", "type": "scale"}]
PICTURES_LOADED = """() => Promise.all([...document.images].map(image => {
    image.closest("details")?.setAttribute("open", "");
    image.loading = "eager";
    return image.decode();
}))"""


def stance(rng, shown):
    usual = ("favor", "against", "none")[int(shown[0][1:]) % 3]
    return {"stance": usual if rng.random() < 0.8 else "none"}


def stance_and_rating(rng, shown):
    return stance(rng, shown) | {"offence": rng.randint(1, 5)}


def spans(rng, shown):
    span = {"start": 23, "end": 30, "quote": "parking", "target": "parking", "stance": "against"}
    return stance(rng, shown) | {"spans": [span] * (rng.random() < 0.6)}


def vote(rng, shown):
    return {"agree": rng.random() < int(shown[0][1:]) / 5}


def choice(rng, shown):
    ranked = sorted(shown, key=lambda item: int(item[1:]) + 3 * rng.random())
    return {"best": ranked[-1], "worst": ranked[0]}


def answered(live, kind, decide, people, settings):
    round, rng = live.launch(kind, ITEMS, judgments_per_unit=people, settings=settings), Random(0)
    for number in range(people):
        person = round.join(team=("north", "south")[number % 2])
        person.work(lambda assignment: decide(rng, [item["id"] for item in assignment["items"]]))
    report_of(round)
    return round


@pytest.fixture(scope="module")
def session(browser, server, live):
    page = browser.new_page()
    page.goto(server.sign_in_link())
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    yield page.context.cookies()
    page.close()


@pytest.mark.parametrize(
    ("kind", "decide", "settings"),
    [
        ("stance", stance_and_rating, {"questions": QUESTIONS}),
        ("spans", spans, {"targets": ["parking", "safety"]}),
        ("bws", choice, {}),
    ],
)
def test_on_a_phone(server, live, session, phone, axe, kind, decide, settings):
    round = answered(live, kind, decide, 3, settings)
    phone.context.add_cookies(session)
    phone.goto(server.url + page_path(round))
    expect(phone.locator(".verdict h2")).to_be_in_viewport()
    phone.evaluate(PICTURES_LOADED)
    axe(phone)


def test_comparing_groups_of_opinions(server, live, session, desktop, axe):
    round = answered(live, "agreement", vote, 10, {})
    desktop.context.add_cookies(session)
    desktop.goto(server.url + page_path(round))
    desktop.get_by_label("Compare groups by").select_option("team")
    desktop.get_by_role("button", name="Update the report").click()
    expect(desktop.get_by_role("heading", name="north against south")).to_be_visible()

    desktop.get_by_label("Similarity threshold").fill("0.9")
    desktop.get_by_role("button", name="Redraw").click()
    picture = desktop.locator("#chart-participant-map")
    expect(picture.locator("img[src*='threshold=0.9']")).to_be_visible()
    with desktop.expect_download() as download:
        picture.get_by_role("link", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    axe(desktop)

    desktop.goto(f"{server.url}{page_path(round)}tables/items/")
    desktop.get_by_role("link", name="Judgments", exact=True).click()
    expect(desktop.locator("th[aria-sort=descending]")).to_have_text("Judgments")
    axe(desktop)


def test_the_file_stands_alone(phone, axe, tmp_path):
    table, page = tmp_path / "labels.csv", tmp_path / "report.html"
    table.write_text("item,ann,bo\n1,yes,yes\n2,no,yes\n3,no,no\n")
    analyze(table, "--html", page)
    requests = []
    phone.on("request", lambda request: requests.append(request.url))
    phone.goto(page.as_uri())
    phone.evaluate(PICTURES_LOADED)
    axe(phone)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Items as CSV", exact=True).click()
    assert '"2",""' in download.value.path().read_text("utf-8")
    assert [url for url in requests if not url.startswith("data:")] == [page.as_uri()]
