"""The researcher's pages on participants, their notes and their withdrawals."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect

from crowd import participants
from crowd.care import items_shown, mark_note, notes_of, with_items, with_releases, withdraw_for
from crowd.participants import Part, Profile
from crowd.quality import MEASURES, apply_limits, limits_of
from crowd.quality_evidence import given_answers, tested
from studies import audit
from studies.errors import Refusal
from studies.kinds import Value
from studies.models import Participant, Role, Round, Unit
from studies.pages.page import Page

PER_PAGE = 50
SLIPS_SHOWN = 50


class Participants(Page):
    template_name = "crowd/participants.html"

    def context(self) -> dict[str, Any]:
        search, view, round = (self.request.GET.get(name, "") for name in ("q", "view", "round"))
        people = participants.find_participants(self.study, search, view, round)
        page = Paginator(people, PER_PAGE).get_page(self.request.GET.get("page"))
        shown = participants.profiles(self.study, list(page), round)
        parts = [part for profile in shown for part in profile.parts]
        rounds = list(self.study.rounds.exclude(opened=None))
        return {
            "page": page,
            "profiles": shown,
            "measured": {one.key for one in MEASURES for part in parts if getattr(part.evidence, one.key).of},
            "counts": participants.count_participants(self.study),
            "views": participants.VIEWS,
            "rounds": rounds,
            "limits": [(one, _limits_in_words(one)) for one in rounds if limits_of(one)],
        }

    def do_apply(self) -> None:
        """Apply a round's limits."""
        round = self.study.rounds.filter(slug=self.typed("round")).first()
        if round is None:
            raise Refusal("The study has no such round. Reload the page.")
        self.say(f"The limits of “{round.title}” were applied. Newly excluded: {len(apply_limits(round)):,}.")


class OneParticipant(Page):
    template_name = "crowd/participant.html"

    def participant(self) -> Participant:
        person = participants.find_participant(self.study, self.request.GET.get("id", ""))
        if self.request.method == "POST":
            audit.note(self.request, participant=person.pseudonym)
        return person

    def context(self) -> dict[str, Any]:
        person = self.participant()
        [profile] = participants.profiles(self.study, [person])
        slips = self.slips(profile)
        return {
            "person": person,
            "profile": profile,
            "parts": [(part, list(_figures(part)), slips[part.enrolment.pk]) for part in profile.parts],
            "rulings": person.rulings.select_related("by"),
            "notes": with_items(
                self.study, list(notes_of(self.study).filter(enrolment__participant=person)[:PER_PAGE])
            ),
            "longest_reason": participants.LONGEST_REASON,
        }

    def slips(self, profile: Profile) -> dict[int, list[dict[str, Any]]]:
        """By enrolment, the checks and repeats that went wrong, so that a researcher can judge them too."""
        rounds = {part.enrolment.pk: part.enrolment.round for part in profile.parts}
        given = list(given_answers(rounds, tests_only=True))
        failed = [
            (measure, one)
            for pk, round in rounds.items()
            for measure, one, wrong in tested(round, [one for one in given if one.enrolment == pk])
            if wrong
        ][:SLIPS_SHOWN]
        items = items_shown(self.study, list(Unit.objects.filter(pk__in=[one.unit for _, one in failed])))
        first = {(one.enrolment, one.unit): one.value for one in reversed(given)}
        slips = defaultdict(list)
        for measure, one in failed:
            texts = {item["id"]: item["text"] for item in items[one.unit]}
            slips[one.enrolment].append(
                {
                    "measure": measure,
                    "texts": texts.values(),
                    "wanted": _value_in_words(one.expected or first[one.enrolment, one.unit], texts),
                    "given": _value_in_words(one.value, texts),
                }
            )
        return slips

    def do_exclude(self) -> None:
        """Exclude a participant."""
        participants.exclude(person := self.participant(), self.typed("reason"), self.user)
        self.say(f"{person} is excluded, and their places are open to others.")

    def do_reinstate(self) -> None:
        """Reinstate a participant."""
        participants.reinstate(person := self.participant(), self.user)
        self.say(f"The work of {person} counts again.")

    def do_withdraw(self) -> HttpResponse:
        """Withdraw a participant on their behalf."""
        withdrawal = withdraw_for(self.participant(), self.typed("confirm"))
        self.say(f"The data of {withdrawal} is erased from the study.")
        return redirect("withdrawals", self.study.slug)


class Notes(Page):
    template_name = "crowd/notes.html"
    write_role = Role.CURATOR

    def context(self) -> dict[str, Any]:
        page = Paginator(notes_of(self.study), PER_PAGE).get_page(self.request.GET.get("page"))
        return {"page": page, "notes": with_items(self.study, list(page))}

    def do_mark(self) -> None:
        """Mark a report or comment."""
        number = self.typed("note")[:18]
        mark_note(self.study, int(number) if number.isdecimal() else 0, handled=bool(self.typed("handled")))


class Withdrawals(Page):
    template_name = "crowd/withdrawals.html"

    def context(self) -> dict[str, Any]:
        page = Paginator(self.study.withdrawals.all(), PER_PAGE).get_page(self.request.GET.get("page"))
        return {"page": page, "withdrawals": with_releases(self.study, list(page))}


def _limits_in_words(round: Round) -> list[str]:
    return [f"{measure.shown(limit)} {measure.words}" for measure, limit in limits_of(round).items()]


def _figures(part: Part) -> Iterator[dict[str, Any]]:
    limits = limits_of(part.enrolment.round)
    for measure in MEASURES:
        if (tally := getattr(part.evidence, measure.key)).of:
            limit = measure.shown(limits[measure]) if measure in limits else ""
            yield {"measure": measure, "tally": tally, "limit": limit, "flagged": measure in part.flags}


def _value_in_words(value: Value | None, texts: dict[str, str]) -> str:
    def said(one: Any) -> str:
        if isinstance(one, list):
            return " or ".join(map(said, one))
        if isinstance(one, bool):
            return "yes" if one else "no"
        return f"“{texts[one]}”" if len(texts) > 1 and isinstance(one, str) and one in texts else str(one)

    return "; ".join(f"{key}: {said(one)}" for key, one in (value or {}).items())
