"""The list of studies, a study's home, and its end."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect

from studies.access import studies_of
from studies.actions import archive_study, delete_study, unarchive_study
from studies.forms import DeleteForm
from studies.models import Role, Round
from studies.notices import next_step, notices_of
from studies.rounds.progress import measure_progress
from studies.screens.instructions import render_instructions
from studies.web.audit import note
from studies.web.pages import Page, action


class HomePage(Page):
    template_name = "studies/home.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        studies = studies_of(self.user).annotate(
            round_count=Count("rounds"), open_count=Count("rounds", filter=Q(rounds__state=Round.State.OPEN))
        )
        newest_first = list(studies.order_by("-id"))
        return {
            "studies": [study for study in newest_first if not study.archived],
            "archived": [study for study in newest_first if study.archived],
        }


class StudyPage(Page):
    template_name = "studies/study.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        rounds = list(self.study.rounds.all())
        progress = measure_progress(rounds)
        return {
            "rounds": [(round, progress[round.pk], next_step(round, progress[round.pk])) for round in rounds],
            "lacks_items": not self.study.item_total and all(round.lacks_items for round in rounds),
            "description": render_instructions(self.study, self.study.document["description"]),
            "notices": list(notices_of(self.study, rounds, progress)),
        }


class SettingsPage(Page):
    template_name = "studies/settings.html"
    read_role = Role.OWNER

    @action("archive", log="Archive the study")
    def archive(self) -> None:
        archive_study(self.study)
        self.say("The study is archived.")

    @action("restore", log="Restore the study")
    def restore(self) -> None:
        unarchive_study(self.study)
        self.say("The study is restored. Its rounds stay closed until you reopen them.")

    @action("delete", DeleteForm, log="Delete the study")
    def delete(self, confirm: str) -> HttpResponse:
        delete_study(self.study, confirm)
        note(self.request, slug=self.study.slug)
        self.say(f"“{self.study.title}” is deleted.")
        return redirect("home")
