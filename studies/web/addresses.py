"""The addresses that are handed to people, and the parts that all addresses are made of."""

from urllib.parse import urlencode, urljoin, urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.urls import register_converter, reverse
from django.urls.converters import IntConverter

from studies.models import Round


def public_url(request: HttpRequest, path: str) -> str:
    return urljoin(settings.PUBLIC_URL, path) if settings.PUBLIC_URL else request.build_absolute_uri(path)


def join_url(request: HttpRequest, round: Round) -> str:
    return public_url(request, reverse("join", args=[round.join_code]))


def group_links(link: str, round: Round) -> list[tuple[str, str]]:
    """Each group with its link, where the quota goes by something that no question asks for."""
    quota = round.spec.quota
    asked = {question["key"] for question in round.study.document.get("questionnaire", ())}
    if quota is None or quota.attribute in asked:
        return []
    return [(group, f"{link}?{urlencode({quota.attribute: group})}") for group in quota.counts]


def is_local(url: str) -> bool:
    """Whether the address works only on this computer."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


JOIN = "join/<slug:code>/"
STUDY = "studies/<slug:study>/"
ROUND = STUDY + "rounds/<slug:round>/"


class IdConverter(IntConverter):
    """A number that a database can hold."""

    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")
