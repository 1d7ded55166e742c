"""An invited coder's pages. Each lies under a round's link, and carries the code of their personal link."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.generic import View

from crowd.coders.access import coder_with_link, enrolment_in, may_discuss
from crowd.coders.actions import LONGEST_NOTE, Marking, mark_for_discussion, unmark
from crowd.coders.forms import MarkForm
from crowd.coders.queries import AnswerSearch, OwnAnswer, link_to, own_answers, own_rounds
from crowd.models import Recruit
from crowd.recruitment.arrivals import INVITATION
from studies.answering.joining import round_with_code
from studies.answering.refusals import in_words
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.images.queries import participants_image
from studies.models import Enrolment, Round
from studies.screens.answer_words import EMPTY, AnswerWords
from studies.web.forms import cleaned
from studies.web.options import filled

SHOWS = {"all": "showAll", "marked": "showMarked", "skipped": "showSkipped", "discussed": "showDiscussed"}
PAGES = {"screen": "join", "home": "coder-home", "answers": "coder-answers", "discussion": "coder-discussion"}


@method_decorator([login_not_required, never_cache], "dispatch")
class CoderPage(View):
    round: Round
    coder: Recruit

    def dispatch(self, request: HttpRequest, *arguments: Any, **path: Any) -> HttpResponseBase:
        self.round = round_with_code(path.pop("code"))
        try:
            self.coder = coder_with_link(self.round.study, request.GET.get(INVITATION, ""))
            return super().dispatch(request, *arguments, **path)
        except Refusal as refusal:
            wording = self.round.spec.wording
            shown = {"round": self.round, "wording": wording, "message": in_words(refusal.args[0], wording)}
            return render(request, "crowd/coders/refused.html", shown, status=refusal.status)

    @property
    def enrolment(self) -> Enrolment:
        return enrolment_in(self.coder, self.round.slug)

    def links(self, round: Round) -> dict[str, str]:
        return {name: link_to(self.coder, round, page) for name, page in PAGES.items()}

    def show(self, template: str, **context: Any) -> HttpResponse:
        round = self.round
        common = {
            "round": round,
            "wording": round.spec.wording,
            "coder": self.coder,
            "links": self.links(round),
        }
        return render(self.request, template, common | {"picture": round.spec.wording.say("image")} | context)


class HomePage(CoderPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        entered, rounds = own_rounds(self.coder), {one.slug: one for one in self.round.study.rounds.all()}
        return self.show(
            "crowd/coders/home.html",
            rounds=[(one, self.links(rounds[one.slug])) for one in entered],
            outside=all(one.slug != self.round.slug for one in entered),
        )


class AnswersPage(CoderPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        search, enrolment = validated(AnswerSearch, filled(request.GET.dict())), self.enrolment
        found, words = own_answers(enrolment, search), AnswerWords(self.round, self.round.spec.wording)
        return self.show(
            "crowd/coders/answers.html",
            search=search,
            answers=[(one, _worded(words, one)) for one in found.results],
            previous_page=search.page - 1,
            next_page=found.next_page,
            labels=[
                (words.heading(one), [(f"{one.key}:{key}", words.name(one, key)) for key in one.values])
                for one in words.variables
                if one.values and not self.round.kind.shape.traits.compares_items
            ],
            shows=[(key, words.wording.say(name)) for key, name in SHOWS.items()],
            several=len(words.variables) > 1,
            discussing=may_discuss(enrolment) and self.round.discussed_units.exists(),
            longest_note=LONGEST_NOTE,
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        fields = cleaned(MarkForm(request.POST))
        if fields["remove"]:
            unmark(self.coder, fields["assignment"])
        else:
            mark_for_discussion(self.coder, fields["assignment"], Marking(note=fields["note"]))
        return HttpResponseRedirect(f"{request.get_full_path()}#unit-{fields['assignment']}")


class OwnImage(CoderPage):
    def get(self, request: HttpRequest, assignment: int, image: str) -> HttpResponse:
        return participants_image(self.enrolment.participant, assignment, image)


def _worded(words: AnswerWords, answer: OwnAnswer) -> list[Any]:
    items: list[Any] = answer.items
    parts = words.of(items, answer.value, answer.codebook_version) if answer.value is not None else []
    return [one for one in parts if one.asked and (one.parts or one.absence != EMPTY)]
