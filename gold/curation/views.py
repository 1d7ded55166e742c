"""Working through a round's disputed items."""

from datetime import timedelta
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone

from gold.curation import forms
from gold.curation.actions import CuratorChoice, decide_item, request_tie_breakers, set_rule
from gold.curation.cases import Case, open_case
from gold.curation.display import shown_case
from gold.curation.queries import search_items
from gold.curation.queue import VIEWS, only_excludes, review_queue
from gold.curation.rules import rule_in_words
from gold.models import Decision
from gold.options import Rule
from gold.shapes import labelled
from studies.documents.reading import validated
from studies.models import Role
from studies.web.forms import valid_fields
from studies.web.options import filled
from studies.web.pages import Page, action

NEWS = timedelta(minutes=2)
ITEMS_PER_PAGE = 50


class CurationPage(Page):
    template_name = "gold/curation/curate.html"
    write_role = Role.CURATOR
    case: Case | None = None

    @cached_property
    def place(self) -> dict[str, Any]:
        return dict.fromkeys(forms.PlaceForm.base_fields, "") | filled(
            valid_fields(forms.PlaceForm(self.request.GET))
        )

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        queue, view = review_queue(self.round), self.place["show"] or VIEWS[0]
        items, questions = queue.items(view), labelled(self.round.variables)
        own_views = only_excludes(self.round)
        key = self.place["item"] or (items[0] if items and not own_views else "")
        asked = self.round.jobs.filter(task="ask_on_ties").first()
        self.present_rule = queue.rule
        is_news = asked and (not asked.finished or timezone.now() - asked.finished < NEWS)
        context = {
            "queue": queue,
            "counts": queue.counts,
            "shown_list": view,
            "own_views": own_views,
            "has_questions": bool(questions),
            "has_rule": any(question.level == "nominal" for question in questions),
            "rule": rule_in_words(queue.rule.model_dump()),
            "asked": asked if is_news else None,
            "last": self.round.decisions.filter(curator=self.user.username, item=self.place["last"]).last(),
            "remaining": len(items),
        }
        if not key:
            return context | (self._listed(items if view == "decided" else None) if own_views else {})
        place = items.index(key) if key in items else -1
        self.case = open_case(self.round, key, queue)
        return {
            **context,
            **shown_case(self.round, self.case),
            "place": place + 1,
            "previous": items[place - 1] if place > 0 else "",
            "next": items[place + 1] if place + 1 < len(items) else "",
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        if name == "edit":
            case = self.case or open_case(self.round, self.place["item"], review_queue(self.round))
            return {"round": self.round, "case": case, "initial": {"note": self._note(case, name)}}
        if name == self.posted:
            return {}
        if name == "rule":
            return {"initial": self.present_rule.model_dump()}
        return {"initial": {"note": self.case and self._note(self.case, name)}}

    @action("accept", forms.AcceptAnswerForm, log="Accept an answer as an item's gold")
    def accept(self, **fields: Any) -> HttpResponse:
        return self._decide("accept", **fields)

    @action("edit", forms.EditGoldForm, log="Edit an item's gold")
    def edit(self, **fields: Any) -> HttpResponse:
        return self._decide("edit", **fields)

    @action("exclude", forms.ExcludeItemForm, log="Exclude an item from the gold")
    def exclude(self, **fields: Any) -> HttpResponse:
        return self._decide("exclude", **fields)

    @action("reopen", forms.DecisionForm, log="Take back the decision on an item")
    def reopen(self, **fields: Any) -> HttpResponse:
        return self._decide("reopen", stay=not only_excludes(self.round), **fields)

    @action("rule", forms.RuleForm, log="Choose the rule that settles the round's other items")
    def rule(self, **fields: Any) -> None:
        set_rule(self.round, validated(Rule, filled(fields)))
        self.say("The rule applies to every item that no curator has decided, from the next release on.")

    @action("ask", log="Ask one more annotator about each tied item")
    def ask(self) -> None:
        request_tie_breakers(self.round)

    def shares_note(self) -> bool:
        """How the box starts out. It is unticked beside a note that was written in private."""
        if self.posted:
            return "shared" in self.request.POST
        earlier = self.case and (self.case.decision or self.case.sent_back)
        return not earlier or not earlier.note or earlier.shared

    def _listed(self, only: list[str] | None) -> dict[str, Any]:
        """A page of the items to exclude or bring back. Counting them all would mean reading them all."""
        found, page = search_items(self.round, self.place["q"]), self.place["page"] or 1
        if only is not None:
            wanted = set(only)
            found = islice((item for item in found if item["id"] in wanted), len(wanted))
        start = min(page - 1, self.round.items_seen) * ITEMS_PER_PAGE
        rows = list(islice(found, start, start + ITEMS_PER_PAGE + 1))
        standing = Decision.objects.standing(self.round).filter(item__in=[item["id"] for item in rows])
        excluded = {decision.item: decision for decision in standing}
        return {
            "listed": [(item, excluded.get(item["id"])) for item in rows[:ITEMS_PER_PAGE]],
            "search": self.place["q"],
            "page_before": page - 1,
            "page_after": page + 1 if len(rows) > ITEMS_PER_PAGE else 0,
        }

    def _note(self, case: Case, form: str) -> str:
        """A note that was refused stays in every form. An earlier one stays where it still applies."""
        if (refused := forms.DecisionForm(self.request.POST)["note"].value()) is not None:
            return refused
        excluding = form == "exclude"
        earlier = case.decision if excluding else case.decision or case.sent_back
        return earlier.note if earlier and (earlier.action == Decision.Action.EXCLUDE) == excluding else ""

    def _decide(self, verb: str, stay: bool = False, **fields: Any) -> HttpResponse:
        verdict = validated(CuratorChoice, {"item": self.place["item"], "action": verb, **fields})
        decide_item(self.round, self.user.username, verdict)
        listed = only_excludes(self.round)
        onward = verdict.item if stay else "" if listed else self.place["next"]
        query = self.place | {"item": onward, "next": "", "last": "" if stay else verdict.item}
        return HttpResponseRedirect(f"{self.request.path}?{urlencode(filled(query))}")
