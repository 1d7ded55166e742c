"""The researcher's pages on participants, their notes and their withdrawals."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from crowd.notes.actions import notes_of, with_items
from crowd.notes.views import NOTES_SHOWN
from crowd.participants import queries
from crowd.participants.mistakes import mistakes_of
from crowd.participants.queries import RoundWork
from crowd.quality import flags
from crowd.quality.limits import MEASURES, apply_limits, limits_of
from crowd.withdrawals.actions import withdraw_for
from studies.access import find_round
from studies.models import Participant, Round
from studies.pseudonyms import public_name
from studies.web import audit
from studies.web.pages import Page


class Participants(Page):
    template_name = "crowd/participants/participants.html"

    def context(self) -> dict[str, Any]:
        search, view, round = (self.request.GET.get(name, "") for name in ("q", "view", "round"))
        reader = flags.EvidenceReader(flags.MOST_ON_A_PAGE)
        page = self.paged(queries.find_participants(self.study, reader, search, view, round))
        shown = queries.profiles(self.study, list(page), round, reader)
        parts = [part for profile in shown for part in profile.parts]
        rounds = list(self.study.rounds.exclude(opened=None))
        return {
            "page": page,
            "profiles": shown,
            "job": flags.request_update(self.study) if reader.behind else None,
            "measured": {one.key for one in MEASURES for part in parts if getattr(part.evidence, one.key).of},
            "counts": queries.count_participants(self.study),
            "views": queries.VIEWS,
            "rounds": rounds,
            "limits": [(one, _limits_in_words(one)) for one in rounds if limits_of(one)],
        }

    def do_apply(self) -> None:
        """Apply a round's limits."""
        round = find_round(self.study, self.typed("round"))
        excluded, reinstated = map(len, apply_limits(round))
        again = f" Counted again: {reinstated:,}." if reinstated else ""
        self.say(f"The limits of “{round.title}” were applied. Newly excluded: {excluded:,}.{again}")


class OneParticipant(Page):
    template_name = "crowd/participants/participant.html"

    def participant(self) -> Participant:
        person = queries.find_participant(self.study, self.request.GET.get("id", ""))
        if self.request.method == "POST":
            audit.note(self.request, participant=person.pseudonym)
        return person

    def context(self) -> dict[str, Any]:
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
            "longest_reason": queries.LONGEST_REASON,
        }

    def do_exclude(self) -> None:
        """Exclude a participant."""
        queries.exclude(person := self.participant(), self.typed("reason"), self.user)
        self.say(f"{person} is excluded, and their places are open to others.")

    def do_reinstate(self) -> None:
        """Reinstate a participant."""
        queries.reinstate(person := self.participant(), self.user)
        self.say(f"The work of {person} counts again.")

    def do_withdraw(self) -> HttpResponse:
        """Withdraw a participant on their behalf."""
        withdrawal = withdraw_for(self.participant(), self.typed("confirm"))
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
