from django.urls import path

from planning import api, pages
from studies.routes import ROUND

api_patterns = [
    path(ROUND + "launch/", api.LaunchView.as_view(), name="launch"),
    path(ROUND + "dry-run/", api.DryRunView.as_view(), name="dry-run"),
    path(ROUND + "copy/", api.CopyView.as_view(), name="copy-round"),
    path(ROUND + "comparison/", api.ComparisonView.as_view(), name="round-comparison"),
    path(ROUND + "forecast/", api.ForecastView.as_view(), name="forecast"),
    path(ROUND + "forecast/chart.<slug:suffix>", api.ForecastChartView.as_view(), name="forecast-chart"),
]

urlpatterns = [
    path(ROUND + "launch/", pages.Launch.as_view(), name="launch"),
    path(ROUND + "dry-run/", pages.DryRun.as_view(), name="dry-run"),
    path(ROUND + "revise/", pages.Revise.as_view(), name="revise"),
    path(ROUND + "forecast/", pages.Planner.as_view(), name="forecast"),
]
