"""A study's models in the browser."""

from functools import cached_property
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from classifiers.display.sections import displayed
from classifiers.files.sources import usable_releases
from classifiers.labelling.actions import request_labelling
from classifiers.labelling.queries import can_label
from classifiers.models import TrainedModel
from classifiers.options import EvaluationOptions, TrainingOptions
from classifiers.training import actions, forms
from classifiers.training.predicting import ask_model, prediction_job
from classifiers.training.queries import corrected_for, model_for, models_of, source_of
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Job
from studies.web.forms import NamedFile, cleaned
from studies.web.pages import Page, action

JOB_TITLES = {"train_model": "Training", "evaluate_model": "Evaluating", "label_items": "Labelling items"}


class ModelsPage(Page):
    template_name = "classifiers/training/models.html"

    @cached_property
    def material(self) -> dict[str, Any]:
        return {
            "releases": usable_releases(self.study),
            "resources": list(self.study.resources.defer("content")),
        }

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"page": self.paged(models_of(self.study)), **self.material}

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {**self.material, "initial": self.request.GET.dict()} if name == "train" else {}

    @action("train", forms.TrainingForm, log="Train a model")
    def train(self, **fields: Any) -> HttpResponse:
        job = actions.start_training(self.study, validated(TrainingOptions, fields))
        return redirect("model", self.study.slug, job.arguments["model"])

    @action("upload", forms.ResourceForm, log="Upload a lexicon or reference corpus")
    def upload(self, use: str, file: NamedFile) -> None:
        resource = actions.add_resource(self.study, use, *file)
        self.say(" ".join([f"Uploaded “{resource}”, with {resource.size:,} entries.", *resource.warnings]))

    @action("remove", forms.RemoveResourceForm, log="Remove a lexicon or reference corpus")
    def remove(self, use: str, resource: int) -> None:
        actions.remove_resource(self.study, use, resource)


class ModelBasePage(Page):
    @cached_property
    def model(self) -> TrainedModel:
        return model_for(self.study, self.kwargs["model"])


class ModelPage(ModelBasePage):
    template_name = "classifiers/training/model.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        model = self.model
        context = {"model": model, "job_title": model.job and JOB_TITLES.get(model.job.task, "Working")}
        if not model.folder:
            return context
        # Trying a model changes nothing, so it is a query, which viewers may send too.
        if self.request.headers.get("HX-Target") == "answer":
            self.template_name = "classifiers/training/answer.html"
            return context | self._trial()
        return context | {
            **self._trial(),
            **displayed(model),
            "source": source_of(model),
            "corrected": corrected_for(model),
            "can_label": can_label(model),
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {"model": self.model}

    def _trial(self) -> dict[str, Any]:
        about, job_id = self.model.about, self.request.GET.get("prediction")
        form = forms.TrialForm(about, data=self.request.GET)
        if not job_id and all(field.data is None for field in form):
            return {"trial": form}
        try:
            soft = about["task"] == "disagreement"
            answer = (
                prediction_job(self.model, job_id) if job_id else ask_model(self.model, [cleaned(form)], soft)
            )
        except Refusal as refusal:
            return {"trial": form, "no_answer": refusal}
        if not isinstance(answer, Job):
            return {"trial": form, "answer": answer}
        form = forms.TrialForm(about, initial=next(iter(answer.arguments["rows"]), {}))
        if answer.pending:
            return {"trial": form, "awaited": answer}
        return {"trial": form, "answer": answer.result, "no_answer": answer.error}

    @action("evaluate", forms.FurtherEvaluationForm, log="Evaluate a model")
    def evaluate(self, **fields: Any) -> None:
        actions.request_evaluation(self.model, validated(EvaluationOptions, fields))

    @action("label", log="Label items with a model")
    def label(self) -> None:
        request_labelling(self.model)

    @action("delete", log="Delete a model")
    def delete_model(self) -> HttpResponse:
        self.say(f"{self.model} is deleted.")
        actions.delete_model(self.model)
        return redirect("models", self.study.slug)
