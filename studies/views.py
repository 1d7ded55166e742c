"""The list of studies, a study's home, and its end."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect

from studies.access import studies_of
from studies.actions import archive_study, delete_study, restore_study
from studies.builder.instructions import render_instructions
from studies.models import Role, Round
from studies.notices import concerns, next_step
from studies.rounds.progress import measure_progress
from studies.web.audit import note
from studies.web.pages import Page


class Home(Page):
    template_name = "studies/home.html"

    def context(self) -> dict[str, Any]:
        studies = studies_of(self.user).annotate(
            round_count=Count("rounds"), open_count=Count("rounds", filter=Q(rounds__state=Round.State.OPEN))
        )
        newest_first = list(studies.order_by("-id"))
        return {
            "studies": [study for study in newest_first if not study.archived],
            "archived": [study for study in newest_first if study.archived],
        }


class Overview(Page):
    template_name = "studies/study.html"

    def context(self) -> dict[str, Any]:
        rounds = list(self.study.rounds.all())
        progress = measure_progress(rounds)
        return {
            "rounds": [(round, progress[round.pk], next_step(round, progress[round.pk])) for round in rounds],
            "lacks_items": not self.study.item_total and all(round.lacks_items for round in rounds),
            "description": render_instructions(self.study, self.study.document["description"]),
            "concerns": list(concerns(self.study, rounds, progress)),
        }


class Settings(Page):
    template_name = "studies/settings.html"
    read_role = Role.OWNER

    def do_archive(self) -> None:
        """Archive the study."""
        archive_study(self.study)
        self.say("The study is archived.")

    def do_restore(self) -> None:
        """Restore the study."""
        restore_study(self.study)
        self.say("The study is restored. Its rounds stay closed until you reopen them.")

    def do_delete(self) -> HttpResponse:
        """Delete the study."""
        delete_study(self.study, self.typed("confirm"))
        note(self.request, slug=self.study.slug)
        self.say(f"“{self.study.title}” is deleted.")
        return redirect("home")
