from django.urls import path

from planning.adaptive import views as adaptive_views
from planning.adaptive.api import WavesApi
from planning.launch import views as launch_views
from planning.launch.api import LaunchApi
from planning.pilots import views as pilots_views
from planning.pilots.api import PilotsApi
from planning.team import views as team_views
from planning.team.api import TeamApi
from studies.web.addresses import ROUND

api_patterns = [
    path(ROUND + "team/", TeamApi.route(get="read", put="share"), name="team"),
    path(ROUND + "team/give/", TeamApi.route(post="give"), name="give-items"),
    path(ROUND + "team/move/", TeamApi.route(post="move"), name="move-work"),
    path(ROUND + "team/<id:recruit>/", TeamApi.route(put="attend"), name="coder"),
    path(ROUND + "waves/", WavesApi.route(get="read"), name="waves"),
    path(ROUND + "launch/", LaunchApi.route(get="review"), name="launch"),
    path(ROUND + "dry-run/", LaunchApi.route(get="dry_run", post="try_out"), name="dry-run"),
    path(ROUND + "copy/", PilotsApi.route(post="copy"), name="copy-round"),
    path(ROUND + "comparison/", PilotsApi.route(get="comparison", post="compare"), name="round-comparison"),
    path(ROUND + "forecast/", PilotsApi.route(get="plan", post="forecast"), name="forecast"),
    path(ROUND + "forecast/chart.<slug:suffix>", PilotsApi.route(get="chart"), name="forecast-chart"),
]

urlpatterns = [
    path(ROUND + "team/", team_views.TeamPage.as_view(), name="team"),
    path(ROUND + "waves/", adaptive_views.WavesPage.as_view(), name="round-waves"),
    path(ROUND + "launch/", launch_views.LaunchPage.as_view(), name="launch"),
    path(ROUND + "dry-run/", launch_views.DryRunPage.as_view(), name="dry-run"),
    path(ROUND + "revise/", pilots_views.RevisePage.as_view(), name="revise"),
    path(ROUND + "forecast/", pilots_views.PlannerPage.as_view(), name="forecast"),
]
