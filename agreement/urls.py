from django.urls import URLPattern, path

from agreement import api
from studies.routes import ROUND

api_patterns = [
    path(ROUND + "report/", api.ReportView.as_view(), name="report"),
]

urlpatterns: list[URLPattern] = []
