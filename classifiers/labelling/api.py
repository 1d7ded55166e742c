"""Models' labels of a study's items, through the API."""

from typing import Any

from pydantic import Field
from rest_framework import serializers

from agreement.estimates.queries import corrected_shares
from agreement.labellers import listing
from agreement.labellers.annotators import request_declaration
from agreement.labellers.options import PredictionOptions
from agreement.labellers.queries import labelled_variable, labeller_for
from agreement.labellers.uploading import upload_predictions
from agreement.models import Labeller
from classifiers.labelling import actions
from classifiers.labelling.choices import CorpusModel, corpus_models
from classifiers.labelling.queries import COLUMNS, labels_of, own_rows
from classifiers.models import TrainedModel
from classifiers.options import AllowedLabelling, CorpusOptions
from classifiers.training.queries import model_for
from studies.documents.reading import read_json, validated
from studies.documents.section import Key, Section
from studies.jobs.api import JobSerializer, starts_job
from studies.models import Job, Round, Study
from studies.tables.writing import csv_lines
from studies.web.api.base import (
    Lines,
    ResearcherApi,
    UploadSerializer,
    action,
    download,
    query_parameters,
    reads,
    uploaded_file,
)


class ModelLabelSerializer(serializers.Serializer[Any]):
    item = serializers.CharField(help_text="The item's key.")
    text = serializers.CharField()
    target = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    confidence = serializers.FloatField()
    source = serializers.CharField()  # type: ignore[assignment]
    self_trained = serializers.BooleanField(help_text="The model learned from this label.")


class LabellerSerializer(serializers.ModelSerializer[Labeller]):
    job = JobSerializer(allow_null=True)
    warnings = serializers.ListField(source="about.warnings", default=list, child=serializers.CharField())

    class Meta:
        model = Labeller
        fields = [
            "id",
            "name",
            "round",
            "question",
            "source",
            "count",
            "finished",
            "warnings",
            "job",
            "created",
        ]


class CorrectedLabellerSerializer(LabellerSerializer):
    corrected = serializers.SerializerMethodField(
        help_text="Its `shares` or `mean` as people's labels correct them, or the `reason` why there are none."
    )

    class Meta(LabellerSerializer.Meta):
        fields = [*LabellerSerializer.Meta.fields, "corrected"]

    def get_corrected(self, labeller: Labeller) -> dict[str, Any]:
        return corrected_shares(labeller).record


class PredictionsSerializer(UploadSerializer):
    options = serializers.CharField(
        required=False, help_text="As JSON: `name`, `question`, `rename`, `skip_unknown` and `add`."
    )


class Declaration(Section):
    annotator: Key = Field(description="The name of an annotator who was imported.")


class LabelsApi(ResearcherApi):
    tag = "models"
    lookups = {"model": model_for}

    @reads(ModelLabelSerializer)
    def index(self, model: TrainedModel) -> list[Any]:
        """What the model says of the study's unlabelled items."""
        labels = labels_of(model)
        return list(own_rows(model, labels.labeller, self.page(labels)))

    @starts_job(log="Label the items that have no label in the model's release")
    def label(self, model: TrainedModel) -> Job:
        """The model becomes a labeller of its round. Asked again, it labels the items that have come since."""
        return actions.request_labelling(model)

    @download("text/csv")
    def file(self, model: TrainedModel) -> Lines:
        """The model's labels as CSV, each marked as model-labelled."""
        labels = labels_of(model)
        name = f"{self.kwargs['study']}-model-{model.pk}-model-labelled.csv"
        return name, csv_lines(COLUMNS, own_rows(model, labels.labeller, labels))


class LabellersApi(ResearcherApi):
    tag = "labellers"
    lookups = {"labeller": labeller_for}

    @reads(parameters=query_parameters(CorpusOptions, "question"))
    def choices(self, round: Round) -> list[CorpusModel]:
        """The models that could label all of the round's items."""
        return self.page(corpus_models(round, labelled_variable(round, self.asked("question"))))

    @action(log=None)
    def cost(self, round: Round, options: CorpusOptions) -> actions.CorpusCost:
        """Count what labelling all items would send. Nothing is sent."""
        return actions.corpus_cost(round, options)

    @starts_job(log="Let a model label all of the round's items")
    def start(self, round: Round, options: AllowedLabelling) -> Job:
        """Asked again, it carries on, and takes in new items. A bundled model that learns is trained anew."""
        return actions.label_corpus(round, options)

    @starts_job(log="Upload a model's predictions", form=PredictionsSerializer)
    def upload(self, round: Round) -> Job:
        """A table with `item` and `label`, and perhaps `model` and `confidence`. All or nothing."""
        options = validated(PredictionOptions, read_json(self.request.POST.get("options") or "{}"))
        return upload_predictions(round, *uploaded_file(self.request), options)

    @starts_job(log="Declare an imported annotator to be a model")
    def declare(self, study: Study, asked: Declaration) -> Job:
        """Its answers stop counting as a person's, and become a labeller's."""
        return request_declaration(study, asked.annotator, self.user)

    @reads(LabellerSerializer)
    def index(self, study: Study) -> list[Labeller]:
        """The models that have labelled the study's items, newest first."""
        return self.page(study.labellers.select_related("job"))

    @reads(CorrectedLabellerSerializer)
    def read(self, labeller: Labeller) -> Labeller:
        """A labeller with its corrected shares."""
        return labeller

    @action(log="Delete a model's labels")
    def remove(self, labeller: Labeller) -> None:
        actions.remove_labeller(labeller)

    @download("text/csv")
    def file(self, labeller: Labeller) -> Lines:
        """Its labels with their texts, each marked as model-labelled. Those of a model that learns are cross-fitted."""
        name = f"{self.kwargs['study']}-labeller-{labeller.pk}-model-labelled.csv"
        return name, csv_lines([*listing.COLUMNS, "text"], listing.fair_rows(labeller, texts=True))
