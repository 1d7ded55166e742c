from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from accounts import urls as accounts
from agreement import urls as reports
from classifiers import urls as classifiers
from crowd import urls as crowd
from gold import urls as gold
from planning import urls as planning
from standpoint.transfer import urls as transfer
from standpoint.web import error_pages, health
from studies import urls as studies
from surveys import urls as surveys

APPS = (studies, accounts, surveys, crowd, reports, planning, gold, classifiers, transfer)

api: list[URLPattern | URLResolver] = [
    *(path("", include(app.api_patterns)) for app in APPS),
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
    path("healthz", health.ready, name="healthz"),
    path("livez", health.alive, name="livez"),
    *(path("", include(app.urlpatterns)) for app in APPS),
]

handler400 = error_pages.bad_request
handler404 = error_pages.not_found
handler500 = error_pages.server_error
