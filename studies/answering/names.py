"""A participant's name in a reply of the researcher's API."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rest_framework import serializers

from studies.answering.admission import admission


class NameField(serializers.CharField):
    """Its source is a pseudonym."""

    def __init__(self, **options: Any) -> None:
        about = "An invited coder's name, for owners and curators. Otherwise the pseudonym."
        super().__init__(help_text=about, **options)

    @cached_property
    def names(self) -> Mapping[str, str]:
        return admission().names(self.context["view"].study())

    def to_representation(self, value: str) -> str:
        return self.names.get(value, value)
