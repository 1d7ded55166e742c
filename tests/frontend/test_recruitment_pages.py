"""The Recruitment tab, on a desktop and on a phone."""

from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import EVERYTHING, FAVOR, QUIZ, TRAINING, launch
from tests.crowd.prolific.test_prolific import RECRUITMENT
from tests.support.steps import take_part


def test_the_recruitment_tab(server, live, desktop, axe):
    round = launch(
        live, {"training": TRAINING, "quiz": QUIZ}, items=2, **{**EVERYTHING, "recruitment": RECRUITMENT}
    )
    for number, age in enumerate((30, 17)):
        take_part(
            round.join(PROLIFIC_PID=f"5f3a9c1e77aa0b1c2d3e4f5{number}", SESSION_ID="s"),
            FAVOR,
            answers={"age": age},
        )
    desktop.goto(server.sign_in_link())
    desktop.goto(f"{server.url}/studies/{round.study}/")

    def look():
        desktop.set_viewport_size({"width": 360, "height": 1100})
        axe(desktop)
        desktop.set_viewport_size({"width": 1280, "height": 800})

    desktop.get_by_role("link", name="Recruitment").click()
    expect(desktop.get_by_text("Pay per hour")).to_be_visible()
    look()
    desktop.get_by_role("link", name="People").click()
    desktop.get_by_label("Names, one a line").fill("Annotator A")
    desktop.get_by_role("button", name="Make links").click()
    expect(desktop.get_by_role("textbox", name="Link of Annotator A")).to_be_visible()
    look()
    desktop.get_by_role("link", name="Prolific", exact=True).click()
    expect(desktop.get_by_text("No token yet")).to_be_visible()
    look()
