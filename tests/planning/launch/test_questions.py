"""The checklist and the dry run, for rounds with follow-ups, a question on spans, or text alone."""

import pytest

from tests.planning.launch.test_launch import draft, points
from tests.planning.launch.test_link import dry_run

FRAMES = {"key": "frames", "type": "multiple", "options": ["cost", "safety"], "show_if": {"stance": "favor"}}
WRITING = {"questions": [{"key": "paraphrase", "type": "text"}]}
SPANS = {"targets": ["cost"], "span_question": {"options": ["explicit", "implicit"]}, "questions": [FRAMES]}


@pytest.mark.parametrize(
    ("kind", "settings", "expected"),
    [("spans", SPANS, {"frames": ["cost"]}), ("rating", WRITING, {"paraphrase": "blue"})],
)
def test_simulated_people_fill_the_round_and_pass_its_check(api, kind, settings, expected):
    check = {"attention": True, "texts": "Please answer “{answer}”.", "expected": expected}
    path = draft(api, items=3, kind=kind, settings=settings, checks={"units": [check], "share": 1})
    assert dry_run(api, path)["filled"]


def test_the_checklist_asks_no_agreement_of_text_alone(api):
    found = points(api, draft(api, kind="rating", settings=WRITING, judgments_per_unit=1))
    assert "nothing is scored" in found["depth"]["text"]
    assert "checks" not in found
