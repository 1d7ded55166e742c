from django.urls import path

from gold.curation import api as curation_api
from gold.curation import views as curation_views
from gold.formats import api as answers_api
from gold.releases import api as releases_api
from gold.releases import views as releases_views
from studies.web.routes import ROUND, STUDY

RELEASE = STUDY + "releases/<id:number>/"
CURATION = ROUND + "curation/"

api_patterns = [
    path(STUDY + "releases/", releases_api.ReleasesView.as_view(), name="releases"),
    path(RELEASE, releases_api.ReleaseView.as_view(), name="release"),
    path(RELEASE + "files/", releases_api.ReleaseFilesView.as_view(), name="release-files"),
    path(RELEASE + "retract/", releases_api.RetractView.as_view(), name="retract"),
    path(RELEASE + "successor/", releases_api.SuccessorView.as_view(), name="successor"),
    path(RELEASE + "compare/<id:other>/", releases_api.ReleaseComparisonView.as_view(), name="comparison"),
    path(RELEASE + "compare/<id:other>/changes/", releases_api.ChangesView.as_view(), name="changes"),
    path(RELEASE + "<str:name>", releases_api.ReleaseFileView.as_view(), name="release-file"),
    path(ROUND + "answers.csv", answers_api.CsvView.as_view(), name="answers-csv"),
    path(ROUND + "answers.xlsx", answers_api.XlsxView.as_view(), name="answers-xlsx"),
    path(CURATION, curation_api.CurationView.as_view(), name="curation"),
    path(CURATION + "disputes/", curation_api.DisputesView.as_view(), name="disputes"),
    path(CURATION + "item/", curation_api.CaseView.as_view(), name="curated-item"),
    path(CURATION + "decisions/", curation_api.DecisionsView.as_view(), name="decisions"),
    path(CURATION + "tie-breakers/", curation_api.TieBreakersView.as_view(), name="tie-breakers"),
]

urlpatterns = [
    path(STUDY + "releases/", releases_views.ReleasesPage.as_view(), name="releases"),
    path(RELEASE, releases_views.ReleasePage.as_view(), name="release"),
    path(RELEASE + "compare/", releases_views.ReleaseComparisonPage.as_view(), name="release-comparison"),
    path(RELEASE + "<str:name>", releases_views.file, name="release-file"),
    path(ROUND + "curate/", curation_views.CurationPage.as_view(), name="curate"),
]
