"""A study's models in the browser."""

from functools import cached_property
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from classifiers.display.sections import displayed
from classifiers.files.sources import sources_of, usable_releases
from classifiers.labelling.actions import can_label, request_labelling
from classifiers.models import Resource, TrainedModel
from classifiers.training import actions, forms, storage
from classifiers.training.predicting import ask_model, prediction_job
from classifiers.training.recipes import comparable, source_of
from classifiers.training.resources import add_resource, remove_resource
from studies.errors import Refusal
from studies.models import Job
from studies.web.pages import Page

JOB_TITLES = {"train_model": "Training", "evaluate_model": "Evaluating", "label_items": "Labelling items"}


class Models(Page):
    template_name = "classifiers/training/models.html"

    def context(self) -> dict[str, Any]:
        sent = self.request.POST if self.typed("action") == "train" else self.request.GET
        releases, resources = usable_releases(self.study), list(self.study.resources.defer("content"))
        asked = (each for each in releases if str(each.number) == sent.get("release"))
        release = next(asked, releases[0] if releases else None)
        sources = sources_of(release) if release else []
        return {
            "page": self.paged(storage.models_of(self.study)),
            "releases": releases,
            "release": release,
            "resources": resources,
            "uses": Resource.Use.choices,
            "form": sources and forms.training_form(sources, resources, sent),
            "checks": sent if "action" in sent else {"learning_curve": True},
        }

    def do_train(self) -> HttpResponse:
        """Train a model."""
        job = actions.start_training(self.study, forms.training_options(self.request.POST))
        return redirect("model", self.study.slug, job.arguments["model"])

    def do_upload(self) -> None:
        """Upload a lexicon or reference corpus."""
        resource = add_resource(self.study, self.typed("use"), *self.uploaded())
        self.say(" ".join([f"Uploaded “{resource}”, with {resource.size:,} entries.", *resource.warnings]))

    def do_remove(self) -> None:
        """Remove a lexicon or reference corpus."""
        use, _, number = self.typed("resource").partition("/")
        if not (number.isdecimal() and len(number) < 19):
            raise Refusal("Choose what to remove.")
        remove_resource(self.study, use, int(number))


class ModelPage(Page):
    @cached_property
    def model(self) -> TrainedModel:
        return storage.model_for(self.study, self.kwargs["model"])


class OneModel(ModelPage):
    template_name = "classifiers/training/model.html"

    def context(self) -> dict[str, Any]:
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
            "checks": self.request.POST
            if self.typed("action") == "evaluate"
            else model.options["evaluation"],
            "source": source_of(model),
            "rivals": [other for other in storage.models_of(self.study) if comparable(model, other)],
            "can_label": can_label(model),
        }

    def _trial(self) -> dict[str, Any]:
        about = self.model.about
        names = [*about["inputs"], *(["target"] if about["targets"] else [])]
        row = {name: self.typed(f"try-{name}") for name in names}
        job_id = self.request.GET.get("prediction")
        if not job_id and not any(f"try-{name}" in self.request.GET for name in names):
            return {"trial": row}
        try:
            answer = prediction_job(self.model, job_id) if job_id else ask_model(self.model, [row])
        except Refusal as refusal:
            return {"trial": row, "no_answer": refusal}
        if not isinstance(answer, Job):
            return {"trial": row, "answer": answer}
        asked: dict[str, str] = next(iter(answer.arguments["rows"]), {})
        row = {name: asked.get(name, "") for name in names}
        if answer.pending:
            return {"trial": row, "awaited": answer}
        return {"trial": row, "answer": answer.result, "no_answer": answer.error}

    def do_evaluate(self) -> None:
        """Evaluate a model."""
        actions.request_evaluation(self.model, forms.evaluation_options(self.request.POST))

    def do_label(self) -> None:
        """Label items with a model."""
        request_labelling(self.model)

    def do_delete(self) -> HttpResponse:
        """Delete a model."""
        self.say(f"{self.model} is deleted.")
        actions.delete_model(self.model)
        return redirect("models", self.study.slug)
