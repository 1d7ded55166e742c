"""Model annotators through the API."""

from rest_framework import serializers

from classifiers.annotating import actions
from classifiers.annotating.choices import ModelChoice, choices_for
from classifiers.annotating.queries import all_records, annotator_for, annotators_of
from classifiers.models import ModelAnnotator
from classifiers.options import RunOptions, StartOptions
from studies.jobs.api import JobSerializer, starts_job
from studies.models import Job, Round
from studies.tables.writing import jsonl_lines
from studies.web.api.base import Lines, ResearcherApi, action, download, reads


class AnnotatorChoiceSerializer(serializers.Serializer[ModelChoice]):
    key = serializers.CharField()
    title = serializers.CharField()
    misfit = serializers.CharField(help_text="Why it cannot answer this round. Empty if it can.")


class RunEstimateSerializer(serializers.Serializer[actions.RunPlan]):
    units = serializers.IntegerField()
    requests = serializers.IntegerField(help_text="What would be sent to the endpoint, and paid for.")
    characters = serializers.IntegerField(help_text="The length of those requests' messages.")
    stored = serializers.IntegerField(
        help_text="Requests whose reply is on record, and is not sent for again."
    )
    unusable = serializers.IntegerField(help_text="Requests whose reply is on record, and holds no answer.")
    unknown = serializers.IntegerField(help_text="Requests that were sent, with no reply on record.")
    prompt = serializers.CharField(help_text="The system message.")
    example = serializers.CharField(help_text="The first user message.")


class ModelAnnotatorSerializer(serializers.ModelSerializer[ModelAnnotator]):
    job = JobSerializer(allow_null=True)
    temperature = serializers.FloatField(allow_null=True)
    answered = serializers.IntegerField()
    malformed = serializers.IntegerField()
    declined = serializers.IntegerField()
    unknown = serializers.IntegerField()

    class Meta:
        model = ModelAnnotator
        exclude = ["round", "digest"]


class AnnotatorsApi(ResearcherApi):
    tag = "model annotators"
    lookups = {"annotator": annotator_for}

    @reads(AnnotatorChoiceSerializer)
    def choices(self, round: Round) -> list[ModelChoice]:
        """The models that could answer the round."""
        return self.page(choices_for(round))

    @action(RunEstimateSerializer, log=None)
    def estimate(self, round: Round, options: RunOptions) -> actions.RunPlan:
        """Count what a run would send. Nothing is sent."""
        return actions.plan_run(round, options)

    @reads(ModelAnnotatorSerializer)
    def index(self, round: Round) -> list[ModelAnnotator]:
        """The models that have answered the round, newest first."""
        return self.page(annotators_of(round))

    @starts_job(log="Let a model answer the round")
    def start(self, round: Round, options: StartOptions) -> Job:
        """The round's report then compares it with people."""
        return actions.start_run(round, options)

    @reads(ModelAnnotatorSerializer)
    def read(self, annotator: ModelAnnotator) -> ModelAnnotator:
        """A model annotator with its prompt, its runs and its counts."""
        return annotator

    @starts_job(log="Read a model's stored replies again")
    def reread(self, annotator: ModelAnnotator) -> Job:
        """Look for an answer in the stored replies that gave none. Nothing is sent."""
        return actions.read_again(annotator)

    @action(log="Remove a model annotator")
    def remove(self, annotator: ModelAnnotator) -> None:
        """The endpoint's replies stay on record."""
        actions.remove_annotator(annotator)

    @download("application/jsonl")
    def answers(self, annotator: ModelAnnotator) -> Lines:
        """One JSON line per unit asked, marked as model-labelled, with the endpoint's reply as it came."""
        name = f"{self.kwargs['study']}-{self.kwargs['round']}-{annotator.pk}-model-labelled.jsonl"
        return name, jsonl_lines(all_records(annotator))
