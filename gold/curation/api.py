from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gold.curation.actions import CuratorChoice, decide_item
from gold.curation.cases import open_case
from gold.curation.queue import VIEWS, request_tie_breakers, review_queue, set_rule
from gold.models import Decision
from gold.options import Rule
from studies.jobs.api import JobSerializer, accepted
from studies.models import Role
from studies.web.api.base import ResearcherView, body


class CurationSerializer(serializers.Serializer[Any]):
    rule = serializers.DictField(source="rule.model_dump")
    counts = serializers.DictField(child=serializers.IntegerField())
    up_to_date = serializers.BooleanField(help_text="False while a large round's disputes lag behind.")
    job = JobSerializer(allow_null=True, help_text="The job that brings them up to date.")


class DisputeSerializer(serializers.Serializer[Any]):
    item = serializers.CharField()
    disagreement = serializers.FloatField(help_text="From 0 to 1.")
    unsettled = serializers.CharField(allow_null=True, help_text="`tie`, `below_minimum` or `flagged`.")
    decision = serializers.ChoiceField(Decision.Action.choices, allow_null=True)
    outdated = serializers.BooleanField(help_text="Its answers have changed since it was decided.")


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    class Meta:
        model = Decision
        fields = [
            "item",
            "revision",
            "action",
            "labels",
            "spans",
            "targets",
            "note",
            "curator",
            "basis",
            "created",
        ]


class CaseSerializer(serializers.Serializer[Any]):
    item = serializers.DictField()
    revision = serializers.IntegerField(help_text="Send it back with a decision.")
    basis = serializers.CharField(
        help_text="A digest of the answers and the proposal. Send it back with a decision."
    )
    answers = serializers.ListField(
        child=serializers.DictField(), help_text="Identical ones are listed once."
    )
    proposal = serializers.DictField(allow_null=True, help_text="What the rule makes of them.")
    unsettled = serializers.CharField(allow_null=True)
    decision = DecisionSerializer(allow_null=True)
    outdated = serializers.BooleanField()
    sent_back = DecisionSerializer(
        allow_null=True,
        help_text="An earlier decision that left part of the gold to the rule. Make it again.",
    )


@extend_schema(tags=["curation"])
class CurationBase(ResearcherView):
    write_role = Role.CURATOR

    def asked(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, default)


class CurationView(CurationBase):
    serializer_class = CurationSerializer

    def get(self, request: Request, **path: str) -> Response:
        """The round's rule, and how many items are disputed, unsettled and decided."""
        return Response(self.get_serializer(review_queue(self.round())).data)

    @extend_schema(request=Rule)
    def put(self, request: Request, **path: str) -> Response:
        """Choose the rule for all items that no curator has decided."""
        set_rule(round := self.round(), body(request, Rule))
        return Response(self.get_serializer(review_queue(round)).data)


class DisputesView(CurationBase):
    serializer_class = DisputeSerializer

    @extend_schema(parameters=[OpenApiParameter("show", enum=VIEWS)], responses=DisputeSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """Decisions to make again, then what the rule cannot settle, then the rest, each most disputed first."""
        queue = review_queue(self.round())
        rows = [
            {
                "item": item,
                "disagreement": dispute.disagreement if dispute else 0,
                "unsettled": (dispute and dispute.unsettled) or None,
                "decision": queue.decided.get(item),
                "outdated": item in queue.outdated,
            }
            for item in self.paginate_queryset(queue.items(self.asked("show", VIEWS[0]))) or ()
            for dispute in [queue.disputes.get(item)]
        ]
        return self.get_paginated_response(rows)


class CaseView(CurationBase):
    serializer_class = CaseSerializer

    @extend_schema(parameters=[OpenApiParameter("id", required=True)])
    def get(self, request: Request, **path: str) -> Response:
        """One item with its answers, the rule's proposal and the decision that stands."""
        round = self.round()
        case = open_case(round, self.asked("id"), review_queue(round))
        shown = {
            name: getattr(case, name)
            for name in ("item", "revision", "basis", "decision", "outdated", "sent_back")
        }
        shown |= {
            "answers": list(map(asdict, case.answers)),
            "proposal": case.proposal and asdict(case.proposal),
        }
        return Response(self.get_serializer(shown | {"unsettled": case.unsettled or None}).data)


class DecisionsView(CurationBase):
    serializer_class = DecisionSerializer

    @extend_schema(responses=DecisionSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """Every decision made in the round, newest first. An item's highest revision stands."""
        return self.page(self.round().decisions.order_by("-id"))

    @extend_schema(request=CuratorChoice, responses={201: DecisionSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Decide an item. The reply is 409 if another curator was quicker."""
        decision = decide_item(self.round(), self.user.username, body(request, CuratorChoice))
        return Response(self.get_serializer(decision).data, 201)


class TieBreakersView(CurationBase):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Ask one more annotator about each tied item. The job's result counts the `ties` and the places `added`."""
        return accepted(request_tie_breakers(self.round()))
