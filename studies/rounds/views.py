"""Running a round."""

from typing import Any

from studies.answering.chains import opens_with
from studies.assignment.budgets import is_adaptive
from studies.builder.instructions import render_instructions
from studies.items.queries import comment_questions, commented_answers
from studies.models import Round
from studies.notices import items_waiting, next_step
from studies.observations import all_counted_answers, standing_skips
from studies.rounds.actions import add_new_items, close_round, open_round, pause_round
from studies.rounds.progress import commonest_reasons, measure_progress
from studies.shortfalls.actions import restore_places, waive_places
from studies.shortfalls.queries import find_shortfalls
from studies.web.links import group_links, is_local, join_url
from studies.web.pages import Page


def progress_of(round: Round) -> dict[str, Any]:
    progress = measure_progress([round])[round.pk]
    return {
        "progress": progress,
        "next_step": next_step(round, progress),
        "reasons": commonest_reasons(round, progress),
        "shortfalls": find_shortfalls(round),
        "adaptive": is_adaptive(round.spec),
    }


class LiveProgress(Page):
    template_name = "studies/rounds/progress.html"

    def context(self) -> dict[str, Any]:
        return progress_of(self.round)


class Overview(Page):
    template_name = "studies/rounds/round.html"

    def context(self) -> dict[str, Any]:
        link = join_url(self.request, self.round)
        return {
            **progress_of(self.round),
            "link": link,
            "group_links": group_links(link, self.round),
            "opens_with": opens_with(self.round),
            "source": self.study.document.get("recruitment", {}).get("source", "link"),
            "link_is_local": is_local(link),
            "waiting": items_waiting(self.round),
            "job": self.round.jobs.filter(task="build_units").first(),
            "target": self.round.kind.target(self.round.spec.settings),
        }

    def do_open(self) -> None:
        """Open or resume the round."""
        later = opens_with(self.round)
        open_round(self.round)
        for round in later:
            self.say(f"“{round.title}” has opened too. People go on to it without another link.")

    def do_pause(self) -> None:
        """Pause the round."""
        pause_round(self.round)

    def do_close(self) -> None:
        """Close the round."""
        close_round(self.round)

    def do_waive(self) -> None:
        """Do without the judgments that nobody who has joined can give."""
        waive_places(self.round, self.typed("group"))

    def do_restore_places(self) -> None:
        """Ask again for the judgments that the round did without."""
        restore_places(self.round)

    def do_add_items(self) -> None:
        """Take in new items."""
        add_new_items(self.round)
        self.say("The new items are taken in.")


class Skips(Page):
    template_name = "studies/rounds/skips.html"

    def context(self) -> dict[str, Any]:
        skips = standing_skips(self.round).select_related(
            "assignment__unit", "assignment__enrolment__participant"
        )
        return {"page": self.paged(skips.order_by("-id"))}


class Comments(Page):
    template_name = "studies/rounds/comments.html"

    def context(self) -> dict[str, Any]:
        keys = comment_questions(self.round)
        page = self.paged(commented_answers(self.round))
        rows = [(answer, key, answer.value[key]) for answer in page for key in keys if answer.value.get(key)]
        return {"page": page, "comments": rows, "questions": keys}


class Instructions(Page):
    template_name = "studies/rounds/instructions.html"

    def context(self) -> dict[str, Any]:
        versions = list(self.round.instruction_versions.order_by("-version"))
        shown = next((each for each in versions if str(each.version) == self.typed("version")), versions[0])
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
