from typing import Any

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, DictField, FloatField, IntegerField, ListField

from planning.serializers import PaceSerializer, WageSerializer


class RoundComparisonSerializer(serializers.Serializer[Any]):
    up_to_date = BooleanField(help_text="False if answers have changed since.")
    seed = IntegerField()
    measure = CharField()
    shared_items = IntegerField(help_text="How many items have answers in both rounds.")
    rounds = ListField(
        child=DictField(),
        help_text="The earlier one first. `all` and `shared` each hold a `figure` and `counts`.",
    )
    verdict = CharField()
    cautions = ListField(child=CharField())


class PlanPointSerializer(serializers.Serializer[Any]):
    per_unit = IntegerField()
    judgments = IntegerField()
    cents = IntegerField()
    value = FloatField()
    low = FloatField()
    high = FloatField()


class ForecastSerializer(serializers.Serializer[Any]):
    up_to_date = BooleanField(help_text="False if answers have changed since.")
    seed = IntegerField()
    measure = CharField(help_text="split_half or panel_alpha.")
    unit = CharField(help_text="item or tuple.")
    target = FloatField()
    items = IntegerField()
    pilot = DictField(child=IntegerField())
    pace = PaceSerializer()
    wage = WageSerializer()
    verdict = CharField()
    needed = PlanPointSerializer(allow_null=True, help_text="Where the curve reaches the target, if it does.")
    needed_at_least = PlanPointSerializer(allow_null=True, help_text="Where the top of its band does.")
    needed_at_most = PlanPointSerializer(allow_null=True, help_text="Where the bottom of its band does.")
    points = PlanPointSerializer(many=True)
    cautions = ListField(child=CharField())
