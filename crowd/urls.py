from django.urls import path

from crowd.admission import api as admission_api
from crowd.coders import api as coders_api
from crowd.coders import views as coders_views
from crowd.notes import views as notes_views
from crowd.notes.api import LeaveNoteView, NotesApi
from crowd.participants import views as participants_views
from crowd.participants.api import ParticipantsApi
from crowd.prolific import views as prolific_views
from crowd.prolific.api import ProlificApi
from crowd.recruitment import views as recruitment_views
from crowd.recruitment.api import RecruitmentApi
from crowd.withdrawals import views as withdrawals_views
from crowd.withdrawals.api import WithdrawalsApi, WithdrawView
from studies.web.addresses import JOIN, ROUND, STUDY

# An imported participant's name may hold slashes.
PERSON = STUDY + "participants/<path:participant>/"
PROLIFIC = STUDY + "prolific/"
ORDER = PROLIFIC + "orders/<id:order>/"

api_patterns = [
    path("work/steps/<slug:step>/", admission_api.StepView.as_view(), name="step"),
    path(STUDY + "recruitment/", RecruitmentApi.route(get="summary"), name="recruitment"),
    path(STUDY + "outcomes/", RecruitmentApi.route(get="visits"), name="outcomes"),
    path(STUDY + "consent/versions/", RecruitmentApi.route(get="wordings"), name="consent-versions"),
    path(STUDY + "consent/records/", RecruitmentApi.route(get="consents"), name="consent-records"),
    path(STUDY + "consent/records.csv", RecruitmentApi.route(get="consent_file"), name="consent-file"),
    path(STUDY + "recruits/", RecruitmentApi.route(get="recruits", post="invite"), name="recruits"),
    path(STUDY + "recruits/<id:recruit>/", RecruitmentApi.route(delete="revoke"), name="recruit"),
    path(ROUND + "exercises/", RecruitmentApi.route(get="exercises"), name="exercises"),
    path(PROLIFIC, ProlificApi.route(get="read", put="link", delete="forget"), name="prolific"),
    path(PROLIFIC + "draft/", ProlificApi.route(post="draft"), name="prolific-draft"),
    path(PROLIFIC + "transition/", ProlificApi.route(post="steer"), name="prolific-transition"),
    path(PROLIFIC + "follow/", ProlificApi.route(post="follow"), name="prolific-follow"),
    path(PROLIFIC + "orders/", ProlificApi.route(get="orders", post="quote"), name="orders"),
    path(ORDER, ProlificApi.route(get="order"), name="order"),
    path(ORDER + "confirm/", ProlificApi.route(post="confirm"), name="confirm-order"),
    path(ORDER + "settle/", ProlificApi.route(post="settle"), name="settle-order"),
    path("work/home/", coders_api.HomeView.as_view(), name="coder-home"),
    path("work/rounds/<slug:round>/answers/", coders_api.OwnAnswersView.as_view(), name="own-answers"),
    path("work/answers/<id:assignment>/", coders_api.OwnAnswerView.as_view(), name="own-answer"),
    path("work/assignments/<id:assignment>/mark/", coders_api.MarkView.as_view(), name="mark"),
    path("work/notes/", LeaveNoteView.as_view(), name="leave-note"),
    path("work/withdraw/", WithdrawView.as_view(), name="withdraw"),
    path(STUDY + "notes/", NotesApi.route(get="index"), name="notes"),
    path(STUDY + "notes/<id:note>/", NotesApi.route(put="mark"), name="note"),
    path(STUDY + "withdrawals/", WithdrawalsApi.route(get="index"), name="withdrawals"),
    path(STUDY + "participants/", ParticipantsApi.route(get="index"), name="participants"),
    path(STUDY + "participants.csv", ParticipantsApi.route(get="file"), name="participants-file"),
    path(PERSON + "exclude/", ParticipantsApi.route(post="exclude"), name="exclude"),
    path(PERSON + "reinstate/", ParticipantsApi.route(post="reinstate"), name="reinstate"),
    path(PERSON + "withdraw/", WithdrawalsApi.route(post="erase"), name="withdraw-for"),
    path(PERSON, ParticipantsApi.route(get="read"), name="participant"),
    path(ROUND + "apply-limits/", ParticipantsApi.route(post="limit"), name="apply-limits"),
]

urlpatterns = [
    path(JOIN + "home/", coders_views.HomePage.as_view(), name="coder-home"),
    path(JOIN + "answers/", coders_views.AnswersPage.as_view(), name="coder-answers"),
    path(
        JOIN + "answers/<id:assignment>/images/<slug:image>",
        coders_views.OwnImage.as_view(),
        name="coder-image",
    ),
    path(STUDY + "recruitment/", recruitment_views.RecruitmentPage.as_view(), name="recruitment"),
    path(STUDY + "recruitment/people/", recruitment_views.RecruitsPage.as_view(), name="recruits"),
    path(STUDY + "recruitment/prolific/", prolific_views.ProlificPage.as_view(), name="prolific"),
    path(STUDY + "recruitment/prolific/orders/<id:order>/", prolific_views.OrderPage.as_view(), name="order"),
    path(STUDY + "participants/", participants_views.ParticipantsPage.as_view(), name="participants"),
    path(STUDY + "participants/one/", participants_views.ParticipantPage.as_view(), name="participant"),
    path(STUDY + "participants/notes/", notes_views.NotesPage.as_view(), name="notes"),
    path(
        STUDY + "participants/withdrawals/", withdrawals_views.WithdrawalsPage.as_view(), name="withdrawals"
    ),
]
