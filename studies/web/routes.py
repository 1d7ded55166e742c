"""The parts that addresses are made of, in pages and in the API."""

from django.urls import register_converter
from django.urls.converters import IntConverter

STUDY = "studies/<slug:study>/"
ROUND = STUDY + "rounds/<slug:round>/"


class IdConverter(IntConverter):
    """A number that a database can hold."""

    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")
