"""Model annotators in the browser."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode

from agreement.display.blocks import Wording
from agreement.display.outline import shown_table
from agreement.display.sections.stand_ins import comparison_table, verdict_on
from agreement.labellers.queries import labelled_variables
from agreement.reports.queries import find_report, last_job
from agreement.reports.showing import outline_of
from classifiers.annotating import actions
from classifiers.annotating.choices import choices_for
from classifiers.annotating.forms import AnnotatorForm, RunForm, StartRunForm
from classifiers.annotating.queries import annotator_for, annotators_of, answers_of, record_of
from classifiers.annotating.questions import models_can_answer
from classifiers.models import ModelAnnotator, ModelAnswer
from classifiers.options import RunOptions, StartOptions
from classifiers.scoring.options import ScoreOptions
from classifiers.scoring.queries import find_scores
from classifiers.scoring.words import figures_in_brief
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.screens.presenting import load_items
from studies.web.forms import cleaned
from studies.web.options import filled
from studies.web.pages import Page, action

PAGE_SIZE = 25


class AnnotatorsPage(Page):
    template_name = "classifiers/annotating/annotators.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        choices, annotators = choices_for(self.round), list(annotators_of(self.round))
        # Taken before the report, so that one which ends in between still reloads the page.
        job = last_job(self.round) if annotators else None
        report = find_report(self.round, "outline") if annotators else None
        entries = {one["id"]: one for one in (outline_of(report)["model_annotators"] if report else ())}
        scored = self._scored() if annotators else {}
        fitting = {choice.key: choice.title for choice in choices if not choice.misfit}
        form = RunForm(self.request.GET if "model" in self.request.GET else None)
        form.fields["model"].widget.choices = fitting
        context = {
            "possible": models_can_answer(self.round),
            "choices": fitting,
            "misfits": [choice for choice in choices if choice.misfit],
            "annotators": [
                (
                    one,
                    *self._compared(entries.get(one.pk)),
                    _resending(one),
                    scored.get(f"annotator:{one.pk}"),
                )
                for one in annotators
            ],
            "comparing": job if job and job.pending and "options" in job.arguments else None,
            "form": form,
            "scorable": bool(labelled_variables(self.round)),
            "connected": any(choice.endpoint_name for choice in choices),
        }
        if form.is_bound:
            try:
                context["sent"] = filled(cleaned(form))
                context["plan"] = actions.plan_run(self.round, validated(RunOptions, context["sent"]))
            except Refusal as refusal:
                context["no_plan"] = refusal
        return context

    def _scored(self) -> dict[str, list[tuple[str, str, str]]]:
        """By model, its figures against gold. While a job finds them, there is only the link."""
        try:
            scores = find_scores(self.round, ScoreOptions()).result or {"models": []}
        except Refusal:
            return {}
        return {one["key"]: figures_in_brief(one) for one in scores["models"]}

    def _compared(self, entry: dict[str, Any] | None) -> tuple[str, dict[str, Any] | None]:
        if entry is None:
            return "", None
        table = comparison_table(entry)
        return verdict_on(entry), shown_table(table, list(table.rows), Wording()) if table.count else None

    @action("start", StartRunForm, log="Let a model answer the round")
    def start(self, **fields: Any) -> HttpResponse:
        actions.start_run(self.round, validated(StartOptions, filled(fields)))
        return redirect("model-annotators", self.study.slug, self.round.slug)

    @action("reread", AnnotatorForm, log="Read a model's stored replies again")
    def reread(self, annotator: int) -> HttpResponse:
        actions.read_again(annotator_for(self.round, annotator))
        return redirect("model-annotators", self.study.slug, self.round.slug)


def _resending(annotator: ModelAnnotator) -> str:
    """The query that counts what its last run would cost with the unusable replies sent again."""
    last = {
        key: value
        for run in annotator.runs[-1:]
        for key, value in run.items()
        if key in RunOptions.model_fields
    }
    return urlencode(
        filled(last | {"model": annotator.model, "resend_unknown": None, "resend_unusable": True})
    )


class AnnotatorPage(Page):
    template_name = "classifiers/annotating/annotator.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        annotator = annotator_for(self.round, self.kwargs["annotator"])
        answers = answers_of(annotator)
        if self.request.GET.get("show") == "faults":
            answers = answers.exclude(outcome=ModelAnswer.Outcome.ANSWERED)
        page = self.paged(answers, PAGE_SIZE)
        items = load_items(self.study.pk, (key for answer in page for key in answer.items))
        rows = [record_of(answer) | {"shown": [items[key] for key in answer.items]} for answer in page]
        return {"annotator": annotator, "page": page, "rows": rows}

    @action("remove", log="Remove a model annotator")
    def remove(self) -> HttpResponse:
        actions.remove_annotator(annotator_for(self.round, self.kwargs["annotator"]))
        return redirect("model-annotators", self.study.slug, self.round.slug)
