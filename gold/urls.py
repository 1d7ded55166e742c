from django.urls import path

from gold.calibration import views as calibration_views
from gold.calibration.api import DiscussedImageView, DiscussionApi, TeamAnswersView
from gold.curation import views as curation_views
from gold.curation.api import CurationApi
from gold.formats.api import AnswersApi
from gold.recoding.api import RecodingApi
from gold.recoding.views import RecodingPage
from gold.releases import views as releases_views
from gold.releases.api import ReleasesApi
from studies.web.addresses import JOIN, ROUND, STUDY

RELEASE = STUDY + "releases/<id:number>/"
DISCUSSION = ROUND + "discussion/"
CURATION = ROUND + "curation/"

api_patterns = [
    path(STUDY + "releases/", ReleasesApi.route(get="index", post="freeze"), name="releases"),
    path(RELEASE, ReleasesApi.route(get="read"), name="release"),
    path(RELEASE + "files/", ReleasesApi.route(get="files"), name="release-files"),
    path(RELEASE + "retract/", ReleasesApi.route(post="retract"), name="retract"),
    path(RELEASE + "successor/", ReleasesApi.route(post="succeed"), name="successor"),
    path(RELEASE + "compare/<id:other>/", ReleasesApi.route(get="compare"), name="comparison"),
    path(RELEASE + "compare/<id:other>/changes/", ReleasesApi.route(get="changes"), name="changes"),
    path(RELEASE + "<str:name>", ReleasesApi.route(get="file"), name="release-file"),
    path(ROUND + "answers.csv", AnswersApi.route(get="csv"), name="answers-csv"),
    path(ROUND + "answers.xlsx", AnswersApi.route(get="xlsx"), name="answers-xlsx"),
    path(DISCUSSION, DiscussionApi.route(get="index", post="open"), name="discussion"),
    path(DISCUSSION + "preview/", DiscussionApi.route(post="preview"), name="discussion-preview"),
    path(DISCUSSION + "marks/", DiscussionApi.route(get="marks"), name="marks"),
    path("work/rounds/<slug:round>/discussion/", TeamAnswersView.as_view(), name="team-answers"),
    path(
        "work/rounds/<slug:round>/discussion/images/<slug:image>",
        DiscussedImageView.as_view(),
        name="discussed-image",
    ),
    path(CURATION, CurationApi.route(get="read", put="choose_rule"), name="curation"),
    path(CURATION + "disputes/", CurationApi.route(get="disputes"), name="disputes"),
    path(CURATION + "item/", CurationApi.route(get="case"), name="curated-item"),
    path(CURATION + "decisions/", CurationApi.route(get="decisions", post="decide"), name="decisions"),
    path(CURATION + "tie-breakers/", CurationApi.route(post="break_ties"), name="tie-breakers"),
    path(ROUND + "recoding/", RecodingApi.route(post="send", delete="call_off"), name="recoding"),
    path(ROUND + "recoding/preview/", RecodingApi.route(post="preview"), name="recoding-preview"),
]

urlpatterns = [
    path(DISCUSSION, calibration_views.DiscussionPage.as_view(), name="discussion"),
    path(DISCUSSION + "meeting/", calibration_views.MeetingPage.as_view(), name="meeting"),
    path(JOIN + "discussion/", calibration_views.CoderDiscussionPage.as_view(), name="coder-discussion"),
    path(
        JOIN + "discussion/images/<slug:image>",
        calibration_views.DiscussedImage.as_view(),
        name="discussed-image",
    ),
    path(STUDY + "releases/", releases_views.ReleasesPage.as_view(), name="releases"),
    path(RELEASE, releases_views.ReleasePage.as_view(), name="release"),
    path(RELEASE + "compare/", releases_views.ReleaseComparisonPage.as_view(), name="release-comparison"),
    path(RELEASE + "<str:name>", releases_views.file, name="release-file"),
    path(ROUND + "curate/", curation_views.CurationPage.as_view(), name="curate"),
    path(ROUND + "codebook/recoding/", RecodingPage.as_view(), name="recoding"),
]
