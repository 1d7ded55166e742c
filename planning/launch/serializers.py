from typing import Any

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, DictField, FloatField, IntegerField, ListField

from planning.serializers import PaceSerializer, WageSerializer


class ChecklistPointSerializer(serializers.Serializer[Any]):
    key = CharField()
    state = CharField(help_text="blocked, advice or done. Only the first keeps a round from opening.")
    text = CharField()
    urgent = BooleanField(help_text="The round would not open, or nobody could enter or pass it.")
    link = CharField(help_text="The page on which it is put right, if there is one.")


class WorkloadSerializer(serializers.Serializer[Any]):
    items = IntegerField()
    units = IntegerField()
    judgments = IntegerField()
    people = IntegerField(help_text="The fewest who can give them.")
    units_each = IntegerField()
    seconds_each = FloatField(help_text="With the steps before the work, checks, repeats and breaks.")
    pace = PaceSerializer()


class RoundWorkloadSerializer(WorkloadSerializer):
    slug = CharField()
    title = CharField()


class EffortSerializer(WorkloadSerializer):
    """For the draft and the rounds that it leads on to. `items` and `pace` are the draft's own."""

    seconds = FloatField()
    cents = IntegerField(help_text="The cost without a platform's fees: the larger of the next two.")
    time_cents = IntegerField(help_text="That time at the hourly rate.")
    rewards_cents = IntegerField(allow_null=True, help_text="The study's reward for each of those people.")
    wage = WageSerializer()
    rounds = RoundWorkloadSerializer(many=True)


class LaunchSerializer(serializers.Serializer[Any]):
    would_open = BooleanField()
    checklist = ChecklistPointSerializer(many=True)
    estimate = EffortSerializer(allow_null=True, help_text="Null unless the round would open.")


class DryRunSerializer(serializers.Serializer[Any]):
    up_to_date = BooleanField(help_text="False if the document or the items have changed since.")
    seed = IntegerField()
    filled = BooleanField(help_text="Whether every place was filled.")
    verdict = CharField()
    notes = ListField(child=CharField())
    sampled = BooleanField(help_text="Whether only a random part of a large round was run.")
    places = IntegerField()
    judgments = IntegerField()
    people = IntegerField()
    excluded = IntegerField()
    unfilled = ListField(
        child=DictField(),
        help_text="{condition, list, stratum, places} for each pool with some, and in a chain `round`.",
    )
    report = DictField(help_text="The report's page, with the first rows of each table.")
