"""A platform id that comes without proof. It may be its owner on a new device, or anybody who has heard of it.

Such a browser works on as the same participant, so nobody answers twice or is paid twice. It gives its own consent,
and nothing that it does ends the visit or erases the work of another.
"""

from django.db import transaction
from django.utils import timezone

from crowd.admission import steps
from crowd.admission.actions import StepReply, take_step
from crowd.admission.outcomes import farewell
from crowd.admission.steps import Step, halt_at, out_of_turn
from crowd.models import Exercise, Outcome, Visit
from studies.answering.admission import Halt
from studies.answering.browsers import answering_browsers, browser_with_token
from studies.assignment.seats import lock_seats
from studies.db.cursor import write_cursor
from studies.errors import Refusal
from studies.models import Browser, Participant


def greet(browser: Browser) -> Halt | None:
    """What this browser sees instead of the participant's work."""
    study = browser.participant.study
    if browser.outcome:
        return farewell(study, study.spec, Visit(participant=browser.participant, outcome=browser.outcome))
    due = _own_step(browser)
    return halt_at(due) if due else None


def take_step_in_browser(token: str, type: str, reply: StepReply) -> None:
    browser = browser_with_token(token)
    if browser is None:
        take_step(token, type, reply)
        return
    with write_cursor() as cursor:
        lock_seats(cursor, browser.participant.digest)
        browser.refresh_from_db()
        if browser.outcome:
            raise out_of_turn()
        if due := _own_step(browser):
            if (type, reply.version) != (due["type"], due.get("version", reply.version)):
                raise out_of_turn()
            _pass(browser, due, reply.agree)
        else:
            _take_shared_step(browser, token, type, reply)
        browser.save()


def _own_step(browser: Browser) -> Step | None:
    if browser.first:
        return None
    study = browser.participant.study
    plan = study.spec
    if plan.warning and "warning" not in browser.passed:
        return steps.warning_step(study, plan.warning)
    if plan.consent and "consent" not in browser.passed:
        version = steps.current_form(study, plan.consent.text).version
        return {**steps.consent_step(study, plan.consent.text, version), "again": False}
    return None


def _pass(browser: Browser, due: Step, agree: bool | None) -> None:
    participant = browser.participant
    if agree is None and due["type"] == "consent":
        raise Refusal("Consent needs “agree”: true or false.")
    if agree is False:
        _end(browser, Outcome.NO_CONSENT)
        return
    browser.passed.append(due["type"])
    if due["type"] == "warning":
        Visit.objects.update_or_create(participant=participant, defaults={"warned": timezone.now()})
    else:
        form = participant.study.consent_forms.get(version=due["version"])
        participant.consents.update_or_create(form=form, defaults={"agreed": True})
    declined = Visit.objects.filter(participant=participant, outcome=Outcome.NO_CONSENT)
    if _own_step(browser) is None and declined.update(outcome="", reason="", final=False, ended=None):
        # Whoever declined has not thereby declined for this browser, and this one has not agreed for them.
        participant.browsers.exclude(pk=browser.pk).update(outcome=Outcome.NO_CONSENT)


def _take_shared_step(browser: Browser, token: str, type: str, reply: StepReply) -> None:
    participant = browser.participant
    ended = Visit.objects.filter(participant=participant, final=True).values_list("outcome", "ended")
    known, before = set(participant.attributes), ended.first()
    with transaction.atomic():
        take_step(token, type, reply)
        ending = ended.first()
        spoils = ending != before and bool(answering_browsers(participant) - {browser.pk})
        transaction.set_rollback(spoils)
    if ending and spoils:
        _end(browser, Outcome.NO_CONSENT if reply.agree is False else Outcome.FAILED_QUIZ)
        # The others get their own tries at a quiz.
        Exercise.objects.filter(enrolment__participant=participant, enrolment__done=0).delete()
    elif type == "questionnaire":
        browser.questions += sorted(set(Participant.objects.get(pk=participant.pk).attributes) - known)


def _end(browser: Browser, outcome: Outcome) -> None:
    """Whoever has worked leaves with the code that pays."""
    browser.outcome = Outcome.COMPLETED if browser.assignments.exists() else outcome
