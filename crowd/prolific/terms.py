"""The study as Prolific is told of it, held against Prolific's rules on pay."""

from math import ceil
from typing import Any

from crowd.admission.outcomes import codes_in_use
from crowd.models import Outcome
from crowd.recruitment.pay import MIN_HOURLY_CENTS, money
from studies.errors import Refusal
from studies.models import Study
from studies.schema.recruitment import Pay, Prolific

Terms = dict[str, Any]

ENTRY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
LEAST_SCREEN_OUT_CENTS = {"GBP": 10, "USD": 14, "EUR": 14}
REVIEW = {"action": "MANUALLY_REVIEW"}
SCREEN_OUT_PAYMENT = "FIXED_SCREEN_OUT_PAYMENT"


def terms_of(study: Study, link: str) -> Terms:
    """No code approves by itself, since that would spend unconfirmed."""
    plan = study.spec
    pay, prolific = plan.recruitment.pay, plan.recruitment.prolific
    needed = [
        ("pay", "the reward", pay),
        ("pay.minutes", "how many minutes it takes", pay and pay.minutes),
        ("prolific.places", "how many people to recruit", prolific.places),
        ("prolific.description", "a description", prolific.description.strip()),
        ("codes.completed", "a code for those who complete", plan.recruitment.codes.completed),
    ]
    missing = {field: words for field, words, value in needed if not value}
    if pay is None or missing:
        message = f"Prolific needs more. In the builder, give {', '.join(missing.values())}."
        raise Refusal.at(f"recruitment.{next(iter(missing))}", message)
    if cause := underpayment(pay):
        raise Refusal.at("recruitment.pay.reward_cents", cause)
    terms = {
        "name": study.title,
        "description": prolific.description,
        "external_study_url": link + ENTRY,
        "prolific_id_option": "url_parameters",
        "is_external_study_url_secure": prolific.signed_links,
        "completion_codes": _completion_codes(study, _for_screened_out(pay, prolific)),
        "total_available_places": prolific.places,
        "estimated_completion_time": pay.minutes,
        "reward": pay.reward_cents,
    }
    if plan.warning:
        terms |= {"content_warnings": [prolific.content], "content_warning_details": plan.warning}
    return terms | ({"project": prolific.project} if prolific.project else {})


def underpayment(pay: Pay) -> str:
    """Why Prolific's rules forbid this reward, or "" if they allow it."""
    least, minutes = MIN_HOURLY_CENTS[pay.currency], pay.minutes or 0
    if pay.reward_cents * 60 >= least * minutes:
        return ""
    reward, hourly, allowed, due = (
        money(cents, pay.currency)
        for cents in (pay.reward_cents, pay.reward_cents * 60 // minutes, least, ceil(least * minutes / 60))
    )
    return (
        f"{reward} for {minutes:,} min is {hourly} an hour, and Prolific's minimum is {allowed}. "
        f"Raise the reward to {due} or more."
    )


def screen_out_payment(terms: Terms) -> tuple[int, int]:
    """The cents that Prolific pays someone who is screened out, and for how many people. Zeros if it does not."""
    for code in terms.get("completion_codes", ()):
        if (action := code["actions"][0])["action"] == SCREEN_OUT_PAYMENT:
            return action["fixed_screen_out_reward"], action["slots"]
    return 0, 0


def without_screen_out_payment(terms: Terms) -> Terms:
    """For a workspace that has none. Those screened out then wait for approval, as those who completed do."""
    codes = [
        {**code, "actions": [REVIEW]} if code["actions"][0]["action"] == SCREEN_OUT_PAYMENT else code
        for code in terms["completion_codes"]
    ]
    return {**terms, "completion_codes": codes}


def _for_screened_out(pay: Pay, prolific: Prolific) -> dict[str, Any]:
    least, cents = LEAST_SCREEN_OUT_CENTS[pay.currency], prolific.screen_out_cents
    if cents is None:
        cents = max(least, min(ceil(pay.reward_cents / (pay.minutes or 1)), pay.reward_cents // 2))
        if cents >= pay.reward_cents:
            return REVIEW
    elif not least <= cents < pay.reward_cents:
        raise Refusal.at(
            "recruitment.prolific.screen_out_cents",
            f"The pay for someone who is screened out must be at least {money(least, pay.currency)}, and less "
            "than the reward.",
        )
    slots = prolific.screen_out_places or prolific.places
    return {"action": SCREEN_OUT_PAYMENT, "fixed_screen_out_reward": cents, "slots": slots}


def _completion_codes(study: Study, for_screened_out: dict[str, Any]) -> list[dict[str, Any]]:
    def give_back(reason: str) -> dict[str, Any]:
        return {"action": "REQUEST_RETURN", "return_reason": reason}

    meanings = {
        Outcome.COMPLETED: ("COMPLETED", REVIEW),
        Outcome.NO_CONSENT: ("NO_CONSENT", give_back("Did not consent")),
        Outcome.SCREENED_OUT: ("SCREENED_OUT", for_screened_out),
        Outcome.FAILED_QUIZ: ("FAILED_ATTENTION_CHECK", give_back("Failed the comprehension check")),
        # Hidden checks are no ground for rejection by Prolific's rules, so a person decides.
        Outcome.FAILED_CHECKS: ("FAILED_ATTENTION_CHECK", REVIEW),
    }
    codes = codes_in_use(study)
    return [
        {"code": codes[outcome], "code_type": type, "actions": [action]}
        for outcome, (type, action) in meanings.items()
    ]
