from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from agreement import urls as reports
from crowd import urls as crowd
from standpoint import error_pages
from standpoint.health import healthz

api: list[URLPattern | URLResolver] = [
    path("", include("studies.api.urls")),
    path("", include(reports.api_patterns)),
    path("", include(crowd.api_patterns)),
    path("", login_not_required(RedirectView.as_view(pattern_name="api:docs")), name="root"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api.html"),
        name="docs",
    ),
]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    path("healthz", healthz, name="healthz"),
    path("", include("studies.pages.urls")),
    path("", include(crowd.urlpatterns)),
]

handler400 = error_pages.bad_request
handler404 = error_pages.not_found
handler500 = error_pages.server_error
