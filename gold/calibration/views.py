"""Opening items for discussion, and the page of a meeting, for members and for invited coders."""

import json
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from crowd.coders.views import CoderPage
from gold.calibration.actions import open_for_discussion
from gold.calibration.choosing import ItemChoice, preview_opening, why_no_discussion
from gold.calibration.display import compared_rows
from gold.calibration.forms import ItemChoiceForm, OpeningForm
from gold.calibration.queries import Discussion, marked_items, marks_in
from gold.curation import forms
from gold.curation.actions import CuratorChoice, decide_item
from gold.curation.cases import Case, open_case
from gold.curation.display import shown_case
from gold.curation.queue import review_queue
from studies.documents.reading import validated
from studies.languages.catalogues import ENGLISH, Wording
from studies.models import Role, Round
from studies.screens.answer_words import AnswerWords
from studies.web.options import filled
from studies.web.pages import Page, action

MARKS_SHOWN = 50
PAGE_SIZE = 20


class DiscussionPage(Page):
    template_name = "gold/calibration/discussion.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        discussion, words = Discussion(self.round), AnswerWords(self.round, Wording(ENGLISH))
        page, waiting = (
            self.paged(discussion.keys, PAGE_SIZE),
            marks_in(self.round).filter(assignment__unit__discussed=None),
        )
        return {
            "why_not": why_no_discussion(self.round),
            "page": page,
            "opened": [
                (
                    one,
                    sum(said.value is not None for said in one.answers),
                    any(row.differs for row in compared_rows(words, one)),
                    sum(bool(said.later) for said in one.answers),
                )
                for one in discussion.read(list(page))
            ],
            "marks": marked_items(self.round, list(waiting[:MARKS_SHOWN])),
            "more_marks": max(waiting.count() - MARKS_SHOWN, 0),
        }

    @action("preview", ItemChoiceForm, log=None)
    def preview(self, **fields: Any) -> HttpResponse:
        preview = preview_opening(self.round, validated(ItemChoice, filled(fields)))
        return self.show(preview=preview, previewed_ids=json.dumps([item.id for item in preview.items]))

    @action("open", OpeningForm, log="Open items for discussion")
    def open(self, ids: Any) -> HttpResponse:
        count = len(open_for_discussion(self.round, validated(ItemChoice, {"ids": ids})))
        self.say(
            f"{count:,} {'item is' if count == 1 else 'items are'} now open. The coders find them on their home pages."
        )
        return HttpResponseRedirect(reverse("meeting", args=[self.study.slug, self.round.slug]))


class MeetingPage(Page):
    """It may be on a screen that the coders see, so it holds no private note."""

    template_name = "gold/calibration/meeting.html"
    write_role = Role.CURATOR

    @cached_property
    def discussion(self) -> Discussion:
        return Discussion(self.round)

    @cached_property
    def case(self) -> Case:
        key = self.discussion.find(self.request.GET.get("item", ""))
        return open_case(self.round, key, review_queue(self.round))

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        wording = Wording(ENGLISH)
        if shown := _one_item(self.request, self.round, self.discussion, wording):
            shown |= {"case": self.case, "proposal": shown_case(self.round, self.case)["proposal"]}
        return {"wording": wording, "picture": wording.say("image"), "meeting": True, **shown}

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        earlier = self.case.decision
        note = {"initial": {"note": earlier.note if earlier and earlier.shared else ""}}
        return note | ({"round": self.round, "case": self.case} if name == "edit" else {})

    @action("accept", forms.AcceptAnswerForm, log="Accept an answer as an item's gold")
    @action("edit", forms.EditGoldForm, log="Edit an item's gold")
    @action("exclude", forms.ExcludeItemForm, log="Exclude an item from the gold")
    @action("reopen", forms.DecisionForm, log="Take back the decision on an item")
    def decide(self, stay: bool = False, **fields: Any) -> None:
        choice = validated(CuratorChoice, {"item": self.case.item["id"], "action": self.posted, **fields})
        decide_item(self.round, self.user.username, choice)


class CoderDiscussionPage(CoderPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        shown = _one_item(
            request, self.round, Discussion(self.round, self.enrolment), self.round.spec.wording
        )
        return self.show("gold/calibration/for_coder.html", discussing=True, **shown)


class DiscussedImage(CoderPage):
    def get(self, request: HttpRequest, image: str) -> HttpResponse:
        return Discussion(self.round, self.enrolment).image(request.GET.get("item", ""), image)


def _one_item(request: HttpRequest, round: Round, discussion: Discussion, wording: Wording) -> dict[str, Any]:
    """The item that the address names, or else the first, with its neighbours. Everyone has them in one order."""
    keys = discussion.keys
    if not (keys or request.GET.get("item")):
        return {}
    key = discussion.find(request.GET.get("item", ""))
    [discussed], place = discussion.read([key]), keys.index(key)
    return {
        "discussed": discussed,
        "rows": compared_rows(AnswerWords(round, wording), discussed),
        "target": discussed.item.get("target") or round.kind.target(round.spec.settings),
        "number": place + 1,
        "total": len(keys),
        "previous": keys[place - 1] if place else "",
        "next": keys[place + 1] if keys[place + 1 :] else "",
    }
