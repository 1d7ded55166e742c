from django.urls import path

from crowd import recruitment_api as api
from crowd import recruitment_pages as pages
from crowd import steps_api
from crowd.prolific import api as prolific
from studies.routes import ROUND, STUDY

PROLIFIC = STUDY + "prolific/"
ORDER = PROLIFIC + "orders/<id:order>/"

api_patterns = [
    path("work/steps/<slug:step>/", steps_api.StepView.as_view(), name="step"),
    path(STUDY + "recruitment/", api.SummaryView.as_view(), name="recruitment"),
    path(STUDY + "outcomes/", api.VisitsView.as_view(), name="outcomes"),
    path(STUDY + "consent/versions/", api.ConsentFormsView.as_view(), name="consent-versions"),
    path(STUDY + "consent/records/", api.ConsentRecordsView.as_view(), name="consent-records"),
    path(STUDY + "consent/records.csv", api.ConsentFileView.as_view(), name="consent-file"),
    path(STUDY + "recruits/", api.RecruitsView.as_view(), name="recruits"),
    path(STUDY + "recruits/<id:recruit>/", api.RecruitView.as_view(), name="recruit"),
    path(ROUND + "exercises/", api.ExercisesView.as_view(), name="exercises"),
    path(PROLIFIC, prolific.AccountView.as_view(), name="prolific"),
    path(PROLIFIC + "draft/", prolific.DraftView.as_view(), name="prolific-draft"),
    path(PROLIFIC + "transition/", prolific.TransitionView.as_view(), name="prolific-transition"),
    path(PROLIFIC + "follow/", prolific.FollowView.as_view(), name="prolific-follow"),
    path(PROLIFIC + "orders/", prolific.OrdersView.as_view(), name="orders"),
    path(ORDER, prolific.OrderView.as_view(), name="order"),
    path(ORDER + "confirm/", prolific.ConfirmView.as_view(), name="confirm-order"),
    path(ORDER + "settle/", prolific.SettleView.as_view(), name="settle-order"),
]

urlpatterns = [
    path(STUDY + "recruitment/", pages.Overview.as_view(), name="recruitment"),
    path(STUDY + "recruitment/people/", pages.People.as_view(), name="recruits"),
    path(STUDY + "recruitment/prolific/", pages.Prolific.as_view(), name="prolific"),
    path(STUDY + "recruitment/prolific/orders/<id:order>/", pages.OrderPage.as_view(), name="order"),
]
