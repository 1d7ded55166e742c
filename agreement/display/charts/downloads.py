"""Charts and tables as files: their routes' replies, schemas and links. Planning and models use them too."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter

from agreement.analysis.options import ChartOptions, from_query
from agreement.display.charts.pictures import CHART_TYPES, darkened, size_of
from studies.errors import Missing
from studies.web.api.base import attachment, query_parameters

# Matplotlib styles its shapes inline. Nothing in a picture may run or load.
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def file_schema(types: Mapping[str, str], *parameters: OpenApiParameter) -> dict[str, Any]:
    """What `reads` needs for a route that ends in the `suffix` of one of these types."""
    return {
        "parameters": [OpenApiParameter("suffix", str, OpenApiParameter.PATH, enum=list(types)), *parameters],
        "responses": {(200, media_type): bytes for media_type in types.values()},
    }


def chart_schema(*parameters: OpenApiParameter) -> dict[str, Any]:
    return file_schema(CHART_TYPES, *query_parameters(ChartOptions, "theme"), *parameters)


def media_type_of(suffix: str, types: Mapping[str, str]) -> str:
    if suffix not in types:
        raise Missing(f"This does not come as .{suffix}. Ask for .{' or .'.join(types)}.")
    return types[suffix]


def download(content: bytes | str, name: str, media_type: str) -> HttpResponse:
    return HttpResponse(content, content_type=media_type, headers=attachment(name))


def chart_download(request: HttpRequest, chart: dict[str, Any], owner: str, suffix: str) -> HttpResponse:
    """The chart as the query asks for it, in a file that is named after its `owner` and its key."""
    media_type, options = media_type_of(suffix, CHART_TYPES), from_query(ChartOptions, request.GET.dict())
    from agreement.display.charts.drawing import draw

    picture, name = draw(chart, suffix, options.threshold), f"{owner}-{chart['key']}.{suffix}"
    if suffix != "svg":
        return download(picture, name, media_type)
    response = download(darkened(picture) if options.theme == "dark" else picture, name, media_type)
    response["Content-Security-Policy"] = PICTURE_POLICY
    return response


def chart_urls(route: str, place: Sequence[Any], **query: Any) -> dict[str, str]:
    """By suffix, and as `dark`. `place` holds the route's arguments before the suffix."""

    def url(suffix: str, **more: str) -> str:
        return f"{reverse(route, args=(*place, suffix))}?{urlencode(query | more)}".removesuffix("?")

    return {suffix: url(suffix) for suffix in CHART_TYPES} | {"dark": url("svg", theme="dark")}


def linked_chart(chart: dict[str, Any], route: str, place: Sequence[Any], **query: Any) -> dict[str, Any]:
    """As `agreement/display/chart.html` takes it."""
    return chart | {"urls": chart_urls(route, place, **query), "size": size_of(chart)}
