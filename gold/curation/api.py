"""Curating a round's gold through the API."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from crowd.teams.names import coder_names
from gold.curation.actions import CuratorChoice, decide_item, request_tie_breakers, set_rule
from gold.curation.cases import Case, Version, Writing, open_case
from gold.curation.queue import VIEWS, Queue, QueuedItem, review_queue
from gold.models import Decision
from gold.options import Rule
from studies.jobs.api import JobSerializer, starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ResearcherApi, action, reads
from studies.web.api.typed import typed


class CurationSerializer(serializers.Serializer[Queue]):
    rule = serializers.DictField(source="rule.model_dump")
    counts = serializers.DictField(child=serializers.IntegerField())
    up_to_date = serializers.BooleanField(help_text="False while a large round's disputes lag behind.")
    job = JobSerializer(allow_null=True, help_text="The job that brings them up to date.")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    class Meta:
        model = Decision
        fields = [
            *("item", "revision", "action", "labels", "spans", "targets"),
            *("note", "shared", "curator", "basis", "created"),
        ]


class CaseSerializer(serializers.Serializer[Case]):
    item = serializers.DictField()
    revision = serializers.IntegerField(help_text="Send it back with a decision.")
    basis = serializers.CharField(
        help_text="A digest of the answers and the proposal. Send it back with a decision."
    )
    answers = typed(Version)(many=True, help_text="Identical ones are listed once.")
    proposal = typed(Version)(allow_null=True, help_text="What the rule makes of them.")
    names = serializers.SerializerMethodField(help_text="By pseudonym, for owners and curators.")
    written = typed(Writing)(many=True, help_text="The texts, in a round of text alone.")
    unsettled = serializers.SerializerMethodField()
    decision = DecisionSerializer(allow_null=True)
    outdated = serializers.BooleanField()
    discussed = serializers.BooleanField(help_text="It is open for discussion.")
    later = serializers.IntegerField(help_text="The answers that were given or changed since then.")
    sent_back = DecisionSerializer(
        allow_null=True,
        help_text="An earlier decision that left part of the gold to the rule. Make it again.",
    )

    def get_names(self, case: Case) -> dict[str, str]:
        names = coder_names(self.context["view"].study())
        people = [one for version in case.answers for one in version.annotators] + [
            one.annotator for one in case.written
        ]
        return {one: names[one] for one in people if one in names}

    def get_unsettled(self, case: Case) -> str | None:
        return case.unsettled or None


class CurationApi(ResearcherApi):
    tag = "curation"
    write_role = Role.CURATOR

    @reads(CurationSerializer)
    def read(self, round: Round) -> Queue:
        """The round's rule, and how many items are disputed, unsettled and decided."""
        return review_queue(round)

    @action(CurationSerializer, log="Choose the rule for all items that no curator has decided")
    def choose_rule(self, round: Round, rule: Rule) -> Queue:
        set_rule(round, rule)
        return review_queue(round)

    @reads(parameters=[OpenApiParameter("show", enum=VIEWS)])
    def disputes(self, round: Round) -> list[QueuedItem]:
        """Decisions to make again, then what the rule cannot settle, then the rest, each most disputed first."""
        queue = review_queue(round)
        return [queue.describe(item) for item in self.page(queue.items(self.asked("show", VIEWS[0])))]

    @reads(CaseSerializer, parameters=[OpenApiParameter("id", required=True)])
    def case(self, round: Round) -> Case:
        """One item with its answers, the rule's proposal and the decision that stands."""
        return open_case(round, self.asked("id"), review_queue(round))

    @reads(DecisionSerializer)
    def decisions(self, round: Round) -> list[Decision]:
        """Every decision made in the round, newest first. An item's highest revision stands."""
        return self.page(round.decisions.order_by("-id"))

    @action(DecisionSerializer, log="Decide an item", status=201)
    def decide(self, round: Round, choice: CuratorChoice) -> Decision:
        """The reply is 409 if another curator was quicker."""
        return decide_item(round, self.user.username, choice)

    @starts_job(log="Ask one more annotator about each tied item")
    def break_ties(self, round: Round) -> Job:
        """The job's result counts the `ties` and the places `added`."""
        return request_tie_breakers(round)
