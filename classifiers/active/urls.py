from django.urls import path

from classifiers.active import api, views
from studies.web.routes import ROUND

LEARNING = ROUND + "active-learning/"

api_patterns = [
    path(LEARNING, api.LearningView.as_view(), name="active-learning"),
    path(LEARNING + "curve.<slug:suffix>", api.CurveView.as_view(), name="learning-curve"),
]

urlpatterns = [path(LEARNING, views.LearningPage.as_view(), name="active-learning")]
