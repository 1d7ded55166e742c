from django.urls import path

from gold.api import releases as releases_api
from gold.pages import releases
from studies.routes import STUDY

RELEASE = STUDY + "releases/<id:number>/"

api_patterns = [
    path(STUDY + "releases/", releases_api.ReleasesView.as_view(), name="releases"),
    path(RELEASE, releases_api.ReleaseView.as_view(), name="release"),
    path(RELEASE + "retract/", releases_api.RetractView.as_view(), name="retract"),
    path(RELEASE + "successor/", releases_api.SuccessorView.as_view(), name="successor"),
    path(RELEASE + "<str:name>", releases_api.FileView.as_view(), name="release-file"),
]

urlpatterns = [
    path(STUDY + "releases/", releases.Releases.as_view(), name="releases"),
    path(RELEASE + "<str:name>", releases.file, name="release-file"),
]
