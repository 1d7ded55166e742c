"""The shapes of the API's replies."""

from typing import Any

from rest_framework import serializers
from rest_framework.serializers import CharField, FloatField, IntegerField


class PaceSerializer(serializers.Serializer[Any]):
    seconds = FloatField(help_text="Per unit.")
    origin = CharField(help_text="given, pilot or rule_of_thumb.")
    basis = CharField()


class WageSerializer(serializers.Serializer[Any]):
    hourly_cents = IntegerField()
    currency = CharField()
    min_hourly_cents = IntegerField()
    basis = CharField()
    reward_cents = IntegerField(allow_null=True, help_text="The study's reward for one person.")
