"""The list of a study's participants, and each one's own page."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from crowd.notes.queries import notes_of, with_items
from crowd.participants import actions, queries
from crowd.participants.forms import ExclusionForm, LimitsForm, ParticipantFilterForm, WithdrawalForm
from crowd.participants.mistakes import mistakes_of
from crowd.participants.queries import RoundWork
from crowd.quality import flags
from crowd.quality.actions import apply_limits, request_update
from crowd.quality.limits import MEASURES, limits_of
from crowd.teams.names import coder_names
from crowd.withdrawals.actions import withdraw_for
from studies.access import find_round
from studies.models import Participant, Round
from studies.pseudonyms import public_name
from studies.web import audit
from studies.web.forms import cleaned
from studies.web.pages import Page, action

NOTES_SHOWN = 50


class ParticipantsPage(Page):
    template_name = "crowd/participants/participants.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        rounds = list(self.study.rounds.exclude(opened=None))
        query = cleaned(filters := ParticipantFilterForm(self.request.GET, rounds))
        search, view, round = query["q"], query["view"], query["round"]
        reader = flags.EvidenceReader(flags.MOST_ON_A_PAGE)
        page = self.paged(queries.find_participants(self.study, reader, search, view, round))
        shown = queries.profiles(self.study, list(page), round, reader)
        parts = [part for profile in shown for part in profile.parts]
        return {
            "page": page,
            "profiles": shown,
            "job": request_update(self.study) if reader.behind else None,
            "measured": {one.key for one in MEASURES for part in parts if getattr(part.evidence, one.key).of},
            "counts": queries.count_participants(self.study),
            "filters": filters,
            "rounds": rounds,
            "limits": [(one, _limits_in_words(one)) for one in rounds if limits_of(one)],
        }

    @action("apply", LimitsForm, log="Apply a round's limits")
    def apply(self, round: str) -> None:
        found = find_round(self.study, round)
        excluded, reinstated = map(len, apply_limits(found))
        again = f" Counted again: {reinstated:,}." if reinstated else ""
        self.say(f"The limits of “{found.title}” were applied. Newly excluded: {excluded:,}.{again}")


class ParticipantPage(Page):
    template_name = "crowd/participants/participant.html"

    def participant(self) -> Participant:
        person = queries.find_participant(self.study, self.request.GET.get("id", ""))
        if self.request.method == "POST":
            audit.note(self.request, participant=person.pseudonym)
        return person

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        person = self.participant()
        [profile] = queries.profiles(self.study, [person])
        mistakes = mistakes_of(self.study, profile)
        return {
            "person": person,
            "public_name": public_name(self.study, person.pseudonym),
            "profile": profile,
            "parts": [(part, list(_figures(part)), mistakes[part.enrolment.pk]) for part in profile.parts],
            "rulings": person.rulings.select_related("by"),
            "notes": with_items(
                self.study, list(notes_of(self.study).filter(enrolment__participant=person)[:NOTES_SHOWN])
            ),
        }

    @action("exclude", ExclusionForm, log="Exclude a participant")
    def exclude(self, reason: str) -> None:
        actions.exclude(person := self.participant(), reason, self.user)
        self.say(
            f"{coder_names(self.study)[person.pseudonym]} is excluded, and their places are open to others."
        )

    @action("reinstate", log="Reinstate a participant")
    def reinstate(self) -> None:
        actions.reinstate(person := self.participant(), self.user)
        self.say(f"The work of {coder_names(self.study)[person.pseudonym]} counts again.")

    @action("withdraw", WithdrawalForm, log="Withdraw a participant on their behalf")
    def withdraw(self, confirm: str) -> HttpResponse:
        withdrawal = withdraw_for(self.participant(), confirm)
        self.say(f"The data of {withdrawal} is erased from the study.")
        return redirect("withdrawals", self.study.slug)


def _limits_in_words(round: Round) -> list[str]:
    return [
        "1 attention check failed"
        if measure.counted and limit == 1
        else f"{measure.shown(limit)} {measure.words}"
        for measure, limit in limits_of(round).items()
    ]


def _figures(part: RoundWork) -> Iterator[dict[str, Any]]:
    limits = limits_of(part.enrolment.round)
    for measure in MEASURES:
        if (tally := getattr(part.evidence, measure.key)).of:
            limit = measure.shown(limits[measure]) if measure in limits else ""
            yield {"measure": measure, "tally": tally, "limit": limit, "flagged": measure in part.flags}
