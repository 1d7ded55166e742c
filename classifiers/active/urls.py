from django.urls import path

from classifiers.active import views
from classifiers.active.api import LearningApi
from studies.web.routes import ROUND

LEARNING = ROUND + "active-learning/"

api_patterns = [
    path(LEARNING, LearningApi.route(get="read", post="retrain"), name="active-learning"),
    path(LEARNING + "curve.<slug:suffix>", LearningApi.route(get="curve"), name="learning-curve"),
]

urlpatterns = [path(LEARNING, views.LearningPage.as_view(), name="active-learning")]
