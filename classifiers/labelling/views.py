"""The models that have labelled a corpus, and their labels."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.utils.http import urlencode

from agreement.estimates.queries import corrected_shares
from agreement.labellers.annotators import TASK as DECLARING
from agreement.labellers.annotators import imported_annotators, request_declaration
from agreement.labellers.labels import ItemLabel
from agreement.labellers.listing import LabelSequence, by_confidence, fair_rows
from agreement.labellers.options import PredictionOptions
from agreement.labellers.queries import labelled_variable, labelled_variables, labeller_for
from agreement.labellers.uploading import TASK as UPLOADING
from agreement.labellers.uploading import upload_predictions
from agreement.models import Labeller
from classifiers.labelling import actions, forms
from classifiers.labelling.choices import corpus_models
from classifiers.labelling.queries import as_cell, labellers_for, labels_of, own_rows
from classifiers.options import AllowedLabelling
from classifiers.training.views import ModelBasePage
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.judgments.doubts.models import is_model_name
from studies.models import Job
from studies.web.forms import NamedFile, cleaned, valid_fields
from studies.web.options import filled
from studies.web.pages import Page, action

PAGE_SIZE = 5
MOST_ANNOTATORS = 500
ORDERS = {"least": "least_sure", "most": "surest"}


class LabellersPage(Page):
    template_name = "classifiers/labelling/labellers.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        round = self.round
        if not (questions := labelled_variables(round)):
            return {}
        variable = labelled_variable(round, self.request.GET.get("question", ""))
        models = corpus_models(round, variable)
        page = self.paged(labellers_for(round).filter(question=variable.key), PAGE_SIZE)
        annotators = list(imported_annotators(round).values_list("pseudonym", flat=True)[:MOST_ANNOTATORS])
        fitting = {one.key for one in models if not one.misfit}
        context = {
            "questions": questions,
            "question": variable.key,
            "models": [one for one in models if not one.misfit],
            "misfits": [one for one in models if one.misfit],
            "page": page,
            "labellers": [
                (one, one.finished and not one.busy and corrected_shares(one), one.origin in fitting)
                for one in page
            ],
            "uploading": _unless_done(round.jobs.filter(task=UPLOADING).first()),
            "declaring": _unless_done(self.study.jobs.filter(task=DECLARING).first())
            if round.imported
            else None,
            "annotators": annotators,
            "suspects": list(filter(is_model_name, annotators)),
        }
        if self.request.GET.get("model"):
            context["asked"] = form = forms.CorpusForm(self.request.GET)
            try:
                options = validated(AllowedLabelling, filled(cleaned(form)))
                context["cost"] = actions.corpus_cost(round, options)
            except Refusal as refusal:
                context["no_cost"] = refusal
        return context

    @action("label", forms.CorpusForm, log="Let a model label all items")
    def label(self, **fields: Any) -> HttpResponse:
        options = validated(AllowedLabelling, filled(fields))
        if (
            fields["requests"] is None
            and not options.read_again
            and actions.corpus_cost(self.round, options).requests
        ):
            return self._back(question=options.question, model=options.model, temperature=options.temperature)
        actions.label_corpus(self.round, options)
        return self._back(question=options.question)

    @action("upload", forms.PredictionsForm, log="Upload a model's predictions")
    def upload(self, file: NamedFile, **fields: Any) -> HttpResponse:
        upload_predictions(self.round, *file, validated(PredictionOptions, filled(fields)))
        return self._back(question=fields["question"])

    @action("declare", forms.DeclarationForm, log="Declare an imported annotator to be a model")
    def declare(self, annotator: str) -> None:
        request_declaration(self.study, annotator, self.user)

    @action("delete", forms.LabellerForm, log="Delete a model's labels")
    def remove(self, labeller: int) -> None:
        actions.remove_labeller(found := labeller_for(self.study, labeller))
        self.say(f"The labels of “{found}” are deleted.")

    def _back(self, **query: Any) -> HttpResponse:
        return HttpResponseRedirect(f"{self.request.path}?{urlencode(filled(query))}".removesuffix("?"))


class ListingPage(Page):
    template_name = "classifiers/labelling/labels.html"

    def listed(self, labels: LabelSequence) -> dict[str, Any]:
        form, labeller = forms.LabelOrderForm(self.request.GET), labels.labeller
        order = ORDERS.get(valid_fields(form).get("sure", ""))
        page = self.paged(by_confidence(labeller, order) if order else labels)
        return {
            "labeller": labeller,
            "count": len(labels),
            "page": page,
            "rows": list(self.rows(labeller, page.object_list)),
            "orders": form["sure"] if labeller.about.get("surest") else (),
        }

    def rows(self, labeller: Labeller, labels: Iterable[ItemLabel]) -> Iterable[dict[str, Any]]:
        return (row | {"label": as_cell(row["label"])} for row in fair_rows(labeller, labels, texts=True))


class LabellerPage(ListingPage):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        labeller = labeller_for(self.study, self.kwargs["labeller"])
        return self.listed(LabelSequence(labeller, labeller.count))


class LabelsPage(ListingPage, ModelBasePage):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return self.listed(labels_of(self.model)) | {"model": self.model}

    def rows(self, labeller: Labeller, labels: Iterable[ItemLabel]) -> Iterable[dict[str, Any]]:
        return own_rows(self.model, labeller, labels)


def _unless_done(job: Job | None) -> Job | None:
    return job if job and job.state != Job.State.DONE and not (job.cancelled and not job.pending) else None
