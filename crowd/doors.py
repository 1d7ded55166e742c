"""The doors of a study with paid strangers in it."""

from collections.abc import Mapping, Sequence
from typing import Any

from crowd import admission, browsers, outcomes, quality, rehearsal, set_up, way_in
from studies.check_texts import require_fair_checks
from studies.documents.arrangement import Example
from studies.documents.schema import StudyDocument
from studies.models import Browser, Enrolment, Participant, Round, Study
from studies.respondents import Respondent
from studies.work.doors import Doors, Halt
from studies.work.joining import Joined


class CrowdDoors(Doors):
    """Each door stands open until the study's document closes it."""

    def arrive(self, round: Round, parameters: Mapping[str, str]) -> str:
        return admission.arrive(round, parameters)

    def admit(self, round: Round, parameters: Mapping[str, str], token: str, *, anew: bool = False) -> Joined:
        return admission.admit(round, parameters, token, anew=anew)

    def greet(self, browser: Browser) -> Halt | None:
        return browsers.greet(browser)

    def has_entrance(self, round: Round) -> bool:
        return way_in.has_entrance(round)

    def check_set_up(self, round: Round) -> None:
        set_up.check_set_up(round)
        quality.check_limits(round)
        require_fair_checks(round.spec)

    def check_edit(self, study: Study, before: Mapping[str, Any]) -> None:
        set_up.check_edit(study, StudyDocument.model_validate(before))

    def examples(self, round: Round) -> Sequence[Example]:
        return [*round.spec.training, *(round.spec.quiz.units if round.spec.quiz else ())]

    def way_in(self, enrolment: Enrolment) -> Halt | None:
        return way_in.way_in(enrolment)

    def judge(self, enrolment: Enrolment) -> None:
        quality.judge_participant(enrolment)

    def reinstated(self, participant: Participant, *, through: bool) -> None:
        outcomes.revise_visit(participant, through=through)

    def pays(self, study: Study) -> bool:
        return outcomes.pays(study)

    def way_out(self, enrolment: Enrolment) -> Halt:
        return outcomes.leave(enrolment, has_entrance=way_in.has_entrance(enrolment.round))

    def preview(self, round: Round) -> dict[str, Any]:
        return rehearsal.preview_steps(round)

    def simulate_step(self, round: Round, token: str, step: dict[str, Any], respondent: Respondent) -> None:
        rehearsal.simulate_step(round, token, step, respondent)
