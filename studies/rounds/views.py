"""Running a round."""

from typing import Any

from studies.assignment.budgets import is_adaptive
from studies.items.queries import comment_questions, commented_answers
from studies.models import Round
from studies.notices import items_waiting, next_step
from studies.observations import all_counted_answers, standing_skips
from studies.rounds.actions import add_new_items, close_round, open_round, pause_round
from studies.rounds.forms import WaiveForm
from studies.rounds.progress import commonest_reasons, measure_progress
from studies.screens.instructions import render_instructions
from studies.shortfalls.actions import restore_places, waive_places
from studies.shortfalls.queries import find_shortfalls
from studies.web.addresses import group_links, is_local, join_url
from studies.web.pages import Page, action


def progress_of(round: Round) -> dict[str, Any]:
    progress = measure_progress([round])[round.pk]
    return {
        "progress": progress,
        "next_step": next_step(round, progress),
        "reasons": commonest_reasons(round, progress),
        "shortfalls": find_shortfalls(round),
        "adaptive": is_adaptive(round.spec),
    }


class ProgressPage(Page):
    template_name = "studies/rounds/progress.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return progress_of(self.round)


class RoundPage(Page):
    template_name = "studies/rounds/round.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        link = join_url(self.request, self.round)
        return {
            **progress_of(self.round),
            "link": link,
            "group_links": group_links(link, self.round),
            "opens_with": self.round.opens_with(),
            "source": self.study.document.get("recruitment", {}).get("source", "link"),
            "link_is_local": is_local(link),
            "waiting": items_waiting(self.round),
            "job": self.round.jobs.filter(task="build_units").first(),
            "target": self.round.kind.target(self.round.spec.settings),
        }

    @action("open", log="Open or resume the round")
    def open(self) -> None:
        later = self.round.opens_with()
        open_round(self.round)
        for round in later:
            self.say(f"“{round.title}” has opened too. People go on to it without another link.")

    @action("pause", log="Pause the round")
    def pause(self) -> None:
        pause_round(self.round)

    @action("close", log="Close the round")
    def close(self) -> None:
        close_round(self.round)

    @action("waive", WaiveForm, log="Do without the judgments that nobody who has joined can give")
    def waive(self, group: str) -> None:
        waive_places(self.round, group)

    @action("restore_places", log="Ask again for the judgments that the round did without")
    def restore_places(self) -> None:
        restore_places(self.round)

    @action("add_items", log="Take in new items")
    def add_items(self) -> None:
        add_new_items(self.round)
        self.say("The new items are taken in.")


class SkipsPage(Page):
    template_name = "studies/rounds/skips.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        skips = standing_skips(self.round).select_related(
            "assignment__unit", "assignment__enrolment__participant"
        )
        return {"page": self.paged(skips.order_by("-id"))}


class CommentsPage(Page):
    template_name = "studies/rounds/comments.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        keys = comment_questions(self.round)
        page = self.paged(commented_answers(self.round))
        rows = [(answer, key, answer.value[key]) for answer in page for key in keys if answer.value.get(key)]
        return {"page": page, "comments": rows, "questions": keys}


class InstructionsPage(Page):
    template_name = "studies/rounds/instructions.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        versions = list(self.round.instruction_versions.order_by("-version"))
        asked = self.request.GET.get("version")
        shown = next((each for each in versions if str(each.version) == asked), versions[0])
        if len(versions) == 1:
            answers = measure_progress([self.round])[self.round.pk].answered
        else:
            answers = all_counted_answers(self.round).filter(instructions_version=shown.version).count()
        return {
            "versions": versions,
            "shown": shown,
            "html": render_instructions(self.study, shown.text),
            "answers": answers,
        }
