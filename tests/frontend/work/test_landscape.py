"""On a phone that lies on its side, the text and whatever answers it are on screen together."""

import pytest
from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import TRAINING
from tests.frontend.annotator import TEXTS, button, middle_of, visit
from tests.frontend.conftest import PHONE
from tests.frontend.kinds.test_rating import HATE, RELATED
from tests.frontend.kinds.test_spans import SETTINGS

# What the browser's own bars leave of a small phone and of a large one.
SIZES = [{"width": 640, "height": 320}, {"width": 932, "height": 380}]
ROUNDS = {
    "stance": ({"target": "Bike lanes"}, ["Favor", "None"]),
    "agreement": ({"allow_pass": True}, ["Agree", "Disagree"]),
    "rating": ({"questions": [RELATED]}, ["0", "4"]),
    "bws": ({}, ["Best", "Worst", "Next"]),
    "spans": (SETTINGS, ["Favor", "Irony", "Next"]),
}


def expect_in_sight(page, *names):
    for name in names:
        expect(button(page, name).last).to_be_in_viewport(ratio=1)
    expect(page.locator(".text").first).to_be_in_viewport(ratio=1)


@pytest.fixture
def sideways(new_page):
    return new_page(**{**PHONE, "viewport": SIZES[0]})


@pytest.mark.parametrize("kind", ROUNDS)
def test_nothing_lies_below_the_fold(launch, sideways, kind):
    settings, names = ROUNDS[kind]
    visit(sideways, launch(kind, TEXTS[:6], settings=settings).url)
    for size in SIZES:
        sideways.set_viewport_size(size)
        expect_in_sight(sideways, *names, "Skip")


def test_the_targets_of_a_span_lie_beside_the_text(launch, sideways, axe):
    visit(sideways, launch("spans", TEXTS[:1], settings=SETTINGS).url)
    sideways.touchscreen.tap(*middle_of(sideways, "bike"))
    axe(sideways)
    for size in SIZES:
        sideways.set_viewport_size(size)
        expect_in_sight(sideways, "Parking", "Fares", "Against", "Cancel")


def test_the_text_stays_in_sight_beside_a_long_form(launch, sideways):
    visit(sideways, launch("rating", TEXTS[:1], settings={"questions": HATE}).url)
    expect_in_sight(sideways)
    button(sideways, "Next").scroll_into_view_if_needed()
    expect_in_sight(sideways, "Next")


def test_continue_does_not_cover_the_expected_answer_of_an_exercise(launch, sideways):
    visit(sideways, launch("stance", TEXTS[:1], training=TRAINING).url)
    button(sideways, "Against").tap()
    expect_in_sight(sideways, "Continue", "Favor")
    above, below = (button(sideways, name).bounding_box() for name in ("Continue", "Favor"))
    assert above["y"] + above["height"] < below["y"]
