"""The way into a round and the way out. `STANDPOINT_ADMISSION` names the class that decides on both."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from studies.kinds.respondents import Respondent
from studies.models import Browser, Enrolment, Participant, Round, Study
from studies.schema.study import StudyDocument

TICKET = "standpoint_ticket"
"""The cookie, and the parameter, that stands in for a link's signature once that has been checked."""
TICKET_LASTS = timedelta(days=1)


@dataclass
class Halt:
    """Why a participant gets no units: a state of `step`, `waiting` or `finished`, and what the reply adds."""

    state: str
    details: dict[str, Any] = field(default_factory=dict)


PASSED_OVER = Halt("passed over")
"""From the way in: the person is through with this round without having been let in."""


class Joined(NamedTuple):
    participant: Participant
    token: str
    new: bool
    """False for someone who was in the study before."""


class Admission(Protocol):
    """What `studies` asks before and after the work, and `crowd` answers.

    Each method that takes an enrolment is called with that row locked.
    """

    def arrive(self, round: Round, parameters: Mapping[str, str]) -> str:
        """A ticket for someone who opens the link, if what it carries would expire before they join."""

    def coder_screen(self, round: Round, parameters: Mapping[str, str]) -> dict[str, Any] | None:
        """What the screen has besides for an invited coder who opens this link."""

    def admit(self, round: Round, parameters: Mapping[str, str], token: str, *, anew: bool = False) -> Joined:
        """Let in whoever follows the round's link with these parameters, and perhaps with a token."""

    def greet(self, browser: Browser) -> Halt | None:
        """What one of a participant's several browsers sees instead of their work."""

    def check_set_up(self, round: Round) -> None:
        """Refuse to open a round whose way in or out cannot work."""

    def check_edit(self, study: Study, before: StudyDocument) -> None:
        """Refuse a change of the study's own keys that would break the admission to a round that has opened."""

    def way_in(self, enrolment: Enrolment) -> Halt | None:
        """What comes before the work. Asked until there is nothing, and again after each edit of the study."""

    def share_work(self, round: Round) -> bool:
        """Bring the round's shares up to date, with nobody locked. Returns whether a job is still at it."""

    def names(self, study: Study) -> Mapping[str, str]:
        """By pseudonym, what the member for whom the study was found may call its participants."""

    def judge(self, enrolment: Enrolment) -> object:
        """Called after a missed check or an inconsistent repeat, and when the person has finished the round."""

    def reinstated(self, participant: Participant, *, through: bool) -> None:
        """Called when their work counts again. `through` says that none is left for them."""

    def way_out(self, enrolment: Enrolment) -> Halt:
        """What someone sees who has no work left in this round or any other."""

    def preview(self, round: Round) -> dict[str, Any]:
        """For a researcher to look at: the steps `before` the instructions and `after` them, and the `farewell`."""

    def simulate_step(self, round: Round, token: str, step: dict[str, Any], respondent: Respondent) -> None:
        """Pass a step of the way in, for the simulated participant with this token."""


@cache
def admission() -> Admission:
    return import_string(settings.STANDPOINT_ADMISSION)()
