"""The Team tab, and adding a coder in the builder."""

from playwright.sync_api import expect

from tests.crowd.teams.coders import Crew


def test_an_owner_moves_work_and_adds_a_coder(server, live, desktop, axe):
    crew = Crew(live, ["Anna Keller", "Ben Okafor", "Cléo Martin"], items=18)
    for name, every, most in (("Anna Keller", 2, None), ("Ben Okafor", 4, None), ("Cléo Martin", 2, 4)):
        stances = ["favor", *["against"] * (every - 1)]
        crew[name].work(lambda one, s=stances: {"stance": s[int(one["items"][0]["id"][1:]) % len(s)]}, most)
    live.result(live.post(f"{crew.round.path}report/"))
    desktop.goto(server.sign_in_link())
    desktop.goto(f"{server.url}/{crew.round.path}")
    desktop.get_by_role("link", name="Team", exact=True).click()
    expect(desktop.get_by_text("Cléo Martin is behind the others")).to_be_visible()
    desktop.set_viewport_size({"width": 360, "height": 1100})
    axe(desktop)
    desktop.set_viewport_size({"width": 1280, "height": 800})
    desktop.get_by_label("How many units").fill("2")
    desktop.get_by_role("button", name="Move work").click()
    expect(desktop.get_by_text("Moved 2 units.")).to_be_visible()

    desktop.get_by_role("link", name="People per screen").click()
    desktop.get_by_label("People per screen").fill("3")
    expect(desktop.get_by_text("This adds 18 judgments, on 18 units.")).to_be_visible()
    desktop.get_by_role("button", name="Save").click()
    expect(desktop.locator("#state")).to_have_text("Saved")
    assert crew.round.progress()["needed"] == 54
