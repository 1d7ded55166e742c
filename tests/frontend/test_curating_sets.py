"""A curator's form for a set of labels and the question that follows it."""

from playwright.sync_api import expect

from tests.gold.made import look, vote
from tests.gold.test_sets import FRAMES, TONE, said


def test_the_form_keeps_an_exclusive_option_alone_and_follows_the_condition(
    server, live, launch, desktop, axe
):
    round = launch(
        "rating", ["The lane costs a fortune, and it is loud."], settings={"questions": [FRAMES, TONE]}
    )
    vote(round, [said("cost", "noise", tone="angry")], [said("noise")])
    page = desktop
    page.goto(server.sign_in_link())
    page.goto(f"{live.url}/{round.path}curate/")
    page.get_by_text("Edit E").click()
    angry = page.get_by_label("Angry")
    expect(angry).to_be_hidden()
    page.get_by_label("None").check()
    expect(page.get_by_label("Noise")).not_to_be_checked()
    page.get_by_label("Cost").check()
    expect(page.get_by_label("None")).not_to_be_checked()
    expect(angry).to_be_checked()
    expect(angry).to_be_visible()
    axe(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()
    assert look(round, "1")["decision"]["labels"] == said("cost", tone="angry")
