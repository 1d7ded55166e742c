"""Working through a round's disputed items."""

from datetime import timedelta
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone

from gold.curation.actions import CuratorChoice, decide_item, span_at
from gold.curation.cases import open_case
from gold.curation.display import shown_case, span_of
from gold.curation.exclusions import search_items
from gold.curation.queue import VIEWS, request_tie_breakers, review_queue, set_rule
from gold.curation.rules import labelled
from gold.models import Decision
from gold.options import Rule
from gold.releases.card import rule_in_words
from studies.documents.reading import validated
from studies.models import Role
from studies.web.pages import Page

Json = dict[str, Any]
NEWS = timedelta(minutes=2)
ITEMS_PER_PAGE = 50


class Curate(Page):
    template_name = "gold/curation/curate.html"
    write_role = Role.CURATOR

    def context(self) -> Json:
        queue, view = review_queue(self.round), self.typed("show") or VIEWS[0]
        items, questions = queue.items(view), labelled(self.round.variables)
        own_views = self.round.kind.shape.traits.is_own_view
        key = self._item() or (items[0] if items and not own_views else "")
        asked = self.round.jobs.filter(task="ask_on_ties").first()
        context = {
            "queue": queue,
            "counts": queue.counts,
            "view": view,
            "own_views": own_views,
            "has_questions": bool(questions),
            "has_rule": any(question.level == "nominal" for question in questions),
            "rule": rule_in_words(queue.rule.model_dump()),
            "asked": asked
            if asked and (not asked.finished or timezone.now() - asked.finished < NEWS)
            else None,
            "last": self.round.decisions.filter(curator=self.user.username, item=self.typed("last")).last(),
            "remaining": len(items),
        }
        if not key:
            return context | (self._listed(items if view == "decided" else None) if own_views else {})
        place = items.index(key) if key in items else -1
        edit = self.request.POST if self.typed("action") == "edit" else None
        return (
            context
            | shown_case(self.round, open_case(self.round, key, queue), edit)
            | {
                "place": place + 1,
                "previous": items[place - 1] if place > 0 else "",
                "next": items[place + 1] if place + 1 < len(items) else "",
            }
        )

    def do_accept(self) -> HttpResponse:
        """Accept an answer as an item's gold."""
        return self._decide("accept", annotator=self.typed("annotator") or None)

    def do_edit(self) -> HttpResponse:
        """Edit an item's gold."""
        case = open_case(self.round, self._item(), review_queue(self.round))
        labels = {one.key: self.typed(f"label.{one.key}") or None for one in case.questions}
        if case.span_targets is None:
            return self._decide("edit", labels=labels)
        spans = [span_of(key, case.item["text"]) for key in self.request.POST.getlist("span")]
        if quote := self.typed("quote").strip():
            near = int(typed) if (typed := self.typed("near")).isdecimal() and len(typed) < 10 else None
            added = span_at(case.item["text"], quote, near) | {
                key: self.typed(key) for key in ("target", "stance")
            }
            spans += [added] * (added not in spans)
        return self._decide("edit", stay="stay" in self.request.POST, labels=labels, spans=spans)

    def do_exclude(self) -> HttpResponse:
        """Exclude an item from the gold."""
        return self._decide("exclude")

    def do_reopen(self) -> HttpResponse:
        """Take back the decision on an item."""
        return self._decide("reopen", stay=not self.round.kind.shape.traits.is_own_view)

    def do_rule(self) -> None:
        """Choose the rule that settles the round's other items."""
        set_rule(
            self.round, validated(Rule, {key: self.typed(key) or None for key in ("method", "min_share")})
        )
        self.say("The rule applies to every item that no curator has decided, from the next release on.")

    def do_ask(self) -> None:
        """Ask one more annotator about each tied item."""
        request_tie_breakers(self.round)

    def _listed(self, only: list[str] | None) -> Json:
        """A page of the items to exclude or bring back. Counting them all would mean reading them all."""
        found, page = search_items(self.round, self.typed("q")), max(self.typed_id("page"), 1)
        if only is not None:
            wanted = set(only)
            found = islice((item for item in found if item["id"] in wanted), len(wanted))
        start = min(page - 1, self.round.items_seen) * ITEMS_PER_PAGE
        rows = list(islice(found, start, start + ITEMS_PER_PAGE + 1))
        standing = Decision.objects.standing(self.round).filter(item__in=[item["id"] for item in rows])
        excluded = {decision.item: decision for decision in standing}
        return {
            "listed": [(item, excluded.get(item["id"])) for item in rows[:ITEMS_PER_PAGE]],
            "search": self.typed("q"),
            "page_before": page - 1,
            "page_after": page + 1 if len(rows) > ITEMS_PER_PAGE else 0,
        }

    def _item(self) -> str:
        """From the address, since a form would change the line breaks in an id."""
        return self.request.GET.get("item", "")

    def _decide(self, action: str, stay: bool = False, **more: Any) -> HttpResponse:
        seen = {key: self.typed(key) for key in ("revision", "basis", "note")}
        verdict = validated(CuratorChoice, {"item": self._item(), "action": action, **seen, **more})
        decide_item(self.round, self.user.username, verdict)
        listed = self.round.kind.shape.traits.is_own_view
        onward = verdict.item if stay else "" if listed else self.request.GET.get("next", "")
        query = {"show": self.typed("show"), "item": onward, "last": "" if stay else verdict.item}
        query |= {name: self.request.GET.get(name, "") for name in ("q", "page")}
        return HttpResponseRedirect(f"{self.request.path}?{urlencode({k: v for k, v in query.items() if v})}")
