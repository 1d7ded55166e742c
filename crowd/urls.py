from django.urls import path

from crowd.admission import api as admission_api
from crowd.notes import api as notes_api
from crowd.notes import views as notes_views
from crowd.participants import api as participants_api
from crowd.participants import views as participants_views
from crowd.prolific import api as prolific
from crowd.prolific import views as prolific_views
from crowd.recruitment import api as recruitment_api
from crowd.recruitment import views as recruitment_views
from crowd.withdrawals import api as withdrawals_api
from crowd.withdrawals import views as withdrawals_views
from studies.web.routes import ROUND, STUDY

# An imported participant's name may hold slashes.
PERSON = STUDY + "participants/<path:participant>/"
PROLIFIC = STUDY + "prolific/"
ORDER = PROLIFIC + "orders/<id:order>/"

api_patterns = [
    path("work/steps/<slug:step>/", admission_api.StepView.as_view(), name="step"),
    path(STUDY + "recruitment/", recruitment_api.SummaryView.as_view(), name="recruitment"),
    path(STUDY + "outcomes/", recruitment_api.VisitsView.as_view(), name="outcomes"),
    path(STUDY + "consent/versions/", recruitment_api.ConsentFormsView.as_view(), name="consent-versions"),
    path(STUDY + "consent/records/", recruitment_api.ConsentRecordsView.as_view(), name="consent-records"),
    path(STUDY + "consent/records.csv", recruitment_api.ConsentFileView.as_view(), name="consent-file"),
    path(STUDY + "recruits/", recruitment_api.RecruitsView.as_view(), name="recruits"),
    path(STUDY + "recruits/<id:recruit>/", recruitment_api.RecruitView.as_view(), name="recruit"),
    path(ROUND + "exercises/", recruitment_api.ExercisesView.as_view(), name="exercises"),
    path(PROLIFIC, prolific.AccountView.as_view(), name="prolific"),
    path(PROLIFIC + "draft/", prolific.DraftView.as_view(), name="prolific-draft"),
    path(PROLIFIC + "transition/", prolific.TransitionView.as_view(), name="prolific-transition"),
    path(PROLIFIC + "follow/", prolific.FollowView.as_view(), name="prolific-follow"),
    path(PROLIFIC + "orders/", prolific.OrdersView.as_view(), name="orders"),
    path(ORDER, prolific.OrderView.as_view(), name="order"),
    path(ORDER + "confirm/", prolific.ConfirmView.as_view(), name="confirm-order"),
    path(ORDER + "settle/", prolific.SettleView.as_view(), name="settle-order"),
    path("work/notes/", notes_api.LeaveNoteView.as_view(), name="leave-note"),
    path("work/withdraw/", withdrawals_api.WithdrawView.as_view(), name="withdraw"),
    path(STUDY + "notes/", notes_api.NotesView.as_view(), name="notes"),
    path(STUDY + "notes/<id:note>/", notes_api.NoteView.as_view(), name="note"),
    path(STUDY + "withdrawals/", withdrawals_api.WithdrawalsView.as_view(), name="withdrawals"),
    path(STUDY + "participants/", participants_api.ParticipantsView.as_view(), name="participants"),
    path(
        STUDY + "participants.csv", participants_api.ParticipantsFileView.as_view(), name="participants-file"
    ),
    path(PERSON + "exclude/", participants_api.ExcludeView.as_view(), name="exclude"),
    path(PERSON + "reinstate/", participants_api.ReinstateView.as_view(), name="reinstate"),
    path(PERSON + "withdraw/", withdrawals_api.WithdrawForView.as_view(), name="withdraw-for"),
    path(PERSON, participants_api.ProfileView.as_view(), name="participant"),
    path(ROUND + "apply-limits/", participants_api.ApplyLimitsView.as_view(), name="apply-limits"),
]

urlpatterns = [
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
