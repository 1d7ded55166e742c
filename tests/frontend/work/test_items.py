"""What the screen shows of an item: its context, its image, and a long text."""

from playwright.sync_api import expect

from tests.frontend.annotator import button, expect_text, middle_of, press, settle, stored, visit
from tests.studies.images.made import BLUE, drawn, send_images

LONG = " ".join(f"Sentence {number} is about the lanes, and goes on for a while." for number in range(70))


def test_an_image_is_fetched_ahead_blurred_enlarged_and_awaited(live, phone, axe, tolerated):
    rows = [
        {
            "id": n,
            "text": f"Post {n}",
            "image": f"{n}.png",
            "headline": "<b>Vote</b>",
            "url": "https://example.org/a",
        }
        for n in range(3)
    ]
    spec = {"slug": "main", "kind": "stance", "show": ["headline", "url"], "care": {"start_blurred": True}}
    study = live.create(spec, items=rows)
    live.result(send_images(live, study, {f"{n}.png": drawn(BLUE, (600, 400)) for n in range(3)}))
    round, asked, picture = live.open(study, "main"), [], phone.locator(".picture")
    tolerated.append("ERR_FAILED")
    phone.route("**/images/*", lambda route: route.abort())
    visit(phone, round.url)
    expect(picture.locator("img")).to_have_css("filter", "blur(32px) saturate(0.4)")
    press(phone, ",")
    expect(picture).to_contain_text("The image did not load")
    place = button(phone, "Favor").bounding_box()
    press(phone, "f")
    expect(phone.locator(".awaited")).to_be_visible()
    axe(phone)

    phone.on("requestfinished", lambda request: asked.append(request.url))
    phone.unroute("**/images/*")
    # It also tries again by itself, so the button may be gone.
    phone.evaluate("document.querySelector('.picture button')?.click()")
    expect(picture).to_have_attribute("data-state", "shown")
    assert button(phone, "Favor").bounding_box() == place
    expect(phone.locator(".context")).to_contain_text("<b>Vote</b>")
    expect(phone.get_by_role("link", name="example.org/a")).to_have_attribute("rel", "noopener noreferrer")
    button(phone, "Enlarge the image").tap()
    button(phone, "Zoom in").tap()
    press(phone, "f")
    axe(phone)
    button(phone, "Close").tap()
    assert stored(round) == {}

    with phone.expect_request_finished(lambda request: "/images/" in request.url):
        button(phone, "Favor").tap()
    expect_text(phone, "Post 1")
    expect(picture).to_have_attribute("data-state", "shown")
    assert not any("sp_" in url for url in asked)


def test_a_long_text_takes_the_page_with_the_choices_in_reach(launch, desktop, phone):
    round = launch("stance", ["Short", LONG, f"Again. {LONG}", "Brief"])
    for page in (desktop, phone):
        favor = button(visit(page, round.url), "Favor")
        place = favor.bounding_box()
        for text in (LONG, f"Again. {LONG}"):
            press(page, "f")
            expect_text(page, text)
            assert page.evaluate("scrollY") == 0
            assert page.locator(".reading").evaluate("panel => panel.scrollHeight - panel.clientHeight") <= 1
            expect(favor).to_be_in_viewport(ratio=1)
            page.evaluate("scrollTo(0, 400)")
            expect(favor).to_be_in_viewport(ratio=1)
        press(page, "f")
        expect_text(page, "Brief")
        assert favor.bounding_box() == place

    round = launch("spans", [f"{LONG} Parking suffers. {LONG}"], settings={"targets": ["parking", "safety"]})
    for page in (desktop, phone):
        settle(visit(page, round.url))
        page.evaluate("y => scrollTo(0, y - 150)", middle_of(page, "Parking")[1])
        (page.touchscreen.tap if page is phone else page.mouse.dblclick)(*middle_of(page, "Parking"))
        expect(page.locator(".palette")).to_be_in_viewport(ratio=1)
        page.locator(".targets .choice").first.click()
        page.locator(".verdicts .choice").first.click()
        expect(page.locator(".marked")).to_have_text("Parking")
        expect(page.locator(".marked")).to_be_in_viewport()
        expect(button(page, "Next")).to_be_in_viewport(ratio=1)
