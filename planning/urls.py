from django.urls import path

from planning.adaptive import api as adaptive_api
from planning.adaptive import views as adaptive_views
from planning.launch import api as launch_api
from planning.launch import views as launch_views
from planning.pilots import api as pilots_api
from planning.pilots import views as pilots_views
from studies.web.routes import ROUND

api_patterns = [
    path(ROUND + "waves/", adaptive_api.WavesView.as_view(), name="waves"),
    path(ROUND + "launch/", launch_api.LaunchView.as_view(), name="launch"),
    path(ROUND + "dry-run/", launch_api.DryRunView.as_view(), name="dry-run"),
    path(ROUND + "copy/", pilots_api.CopyView.as_view(), name="copy-round"),
    path(ROUND + "comparison/", pilots_api.RoundComparisonView.as_view(), name="round-comparison"),
    path(ROUND + "forecast/", pilots_api.ForecastView.as_view(), name="forecast"),
    path(
        ROUND + "forecast/chart.<slug:suffix>", pilots_api.ForecastChartView.as_view(), name="forecast-chart"
    ),
]

urlpatterns = [
    path(ROUND + "waves/", adaptive_views.WavesPage.as_view(), name="round-waves"),
    path(ROUND + "launch/", launch_views.LaunchPage.as_view(), name="launch"),
    path(ROUND + "dry-run/", launch_views.DryRunPage.as_view(), name="dry-run"),
    path(ROUND + "revise/", pilots_views.RevisePage.as_view(), name="revise"),
    path(ROUND + "forecast/", pilots_views.PlannerPage.as_view(), name="forecast"),
]
