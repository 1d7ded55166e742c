"""Admission to a study with paid strangers in it: who is let in, which steps they pass, and how they leave."""

from collections.abc import Mapping, Sequence
from typing import Any

from crowd.admission import browsers, entrance, outcomes, preview, validation
from crowd.quality import limits
from crowd.recruitment import arrivals
from studies.answering.admission import Admission, Halt, Joined
from studies.checks.wording import require_fair_checks
from studies.kinds.respondents import Respondent
from studies.models import Browser, Enrolment, Participant, Round, Study
from studies.schema.arrangement import Example
from studies.schema.study import StudyDocument


class CrowdAdmission(Admission):
    """Each step applies only if the study's document asks for it."""

    def arrive(self, round: Round, parameters: Mapping[str, str]) -> str:
        return arrivals.arrive(round, parameters)

    def admit(self, round: Round, parameters: Mapping[str, str], token: str, *, anew: bool = False) -> Joined:
        return arrivals.admit(round, parameters, token, anew=anew)

    def greet(self, browser: Browser) -> Halt | None:
        return browsers.greet(browser)

    def has_entrance(self, round: Round) -> bool:
        return entrance.has_entrance(round)

    def check_set_up(self, round: Round) -> None:
        validation.check_set_up(round)
        limits.check_limits(round)
        require_fair_checks(round.spec)

    def check_edit(self, study: Study, before: Mapping[str, Any]) -> None:
        validation.check_edit(study, StudyDocument.model_validate(before))

    def examples(self, round: Round) -> Sequence[Example]:
        return [*round.spec.training, *(round.spec.quiz.units if round.spec.quiz else ())]

    def way_in(self, enrolment: Enrolment) -> Halt | None:
        return entrance.way_in(enrolment)

    def judge(self, enrolment: Enrolment) -> None:
        limits.judge_participant(enrolment)

    def reinstated(self, participant: Participant, *, through: bool) -> None:
        outcomes.revise_visit(participant, through=through)

    def pays(self, study: Study) -> bool:
        return outcomes.pays(study)

    def way_out(self, enrolment: Enrolment) -> Halt:
        return outcomes.leave(enrolment, has_entrance=entrance.has_entrance(enrolment.round))

    def preview(self, round: Round) -> dict[str, Any]:
        return preview.preview_steps(round)

    def simulate_step(self, round: Round, token: str, step: dict[str, Any], respondent: Respondent) -> None:
        preview.simulate_step(round, token, step, respondent)
