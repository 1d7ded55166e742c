"""An adaptive round's state in the API."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from planning.adaptive.queries import METHODS, state_of
from studies.errors import Missing
from studies.models import Round
from studies.web.api.base import ResearcherApi, reads


class WavesSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(METHODS)
    waves = serializers.IntegerField(help_text="How often the unclaimed work has been planned anew.")
    spent = serializers.IntegerField(help_text="Judgments that count.")
    budget = serializers.IntegerField(allow_null=True, help_text="The most judgments that can count.")
    seed = serializers.IntegerField()
    minimum = serializers.IntegerField(
        required=False, help_text="This and the rest: for labels and agreement."
    )
    maximum = serializers.IntegerField(required=False)
    confidence = serializers.FloatField(required=False)
    precision = serializers.FloatField(required=False)
    items = serializers.IntegerField(required=False)
    full_depth = serializers.IntegerField(required=False, help_text="Items that get the maximum regardless.")
    settled = serializers.IntegerField(required=False, help_text="Items that were settled at the last wave.")


class WavesApi(ResearcherApi):
    @reads(WavesSerializer, tags=["rounds"])
    def read(self, round: Round) -> Response:
        """How far an adaptive round has come."""
        if (state := state_of(round)) is None:
            raise Missing("Only an adaptive round has waves, and only once it has opened.")
        return Response(state)
