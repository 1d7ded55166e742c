"""The screens before and after the work, as the participant's browser gets them."""

from typing import Any

from django.templatetags.static import static

from studies.answering.admission import Halt
from studies.errors import Conflict

Step = dict[str, Any]


def step(type: str, **shown: Any) -> Step:
    return {"type": type, "module": static(f"standpoint/steps/{type}.js"), **shown}


def halt_at(shown: Step) -> Halt:
    return Halt("step", {"step": shown})


def out_of_turn() -> Conflict:
    return Conflict("This is not the step that you are at. Ask for the next one.")
