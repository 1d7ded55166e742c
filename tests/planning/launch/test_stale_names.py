"""Instructions that explain a template's buttons are not ticked off once those buttons are gone."""

from planning.launch.wording import stale_names
from studies.builder.templates import TEMPLATES
from tests.planning.launch.test_launch import draft, points
from tests.support.clients import ok


def test_no_template_explains_a_button_that_it_lacks():
    assert not [name for one in TEMPLATES for round in one.document.rounds for name in stale_names(round)]


def test_the_checklist_names_the_buttons_that_are_gone(api):
    def point(instructions, **round):
        return points(api, draft(api, instructions=instructions, **round))["instructions"]

    stock = ok(api.get("templates/tweet-stance/"))["rounds"][0]["instructions"]
    renamed = {"labels": ["за", "against", "не_ясно"]}
    stale = point(stock, settings=renamed)
    assert stale["state"] == "advice" and "will not see: “Favor”, “None”. Reword" in stale["text"]
    assert point("Choose **За** if the **author** is in favor.", settings=renamed)["state"] == "done"

    stock = ok(api.get("templates/hate-speech/"))["rounds"][0]["instructions"]
    stale = point(stock, kind="bws", settings={"best_label": "Funniest", "worst_label": "Least hateful"})
    assert "will not see: “most hateful”. Reword" in stale["text"]
