from django.urls import path

from classifiers.annotating import api, views
from studies.web.routes import ROUND

ALL = ROUND + "model-annotators/"
ONE = ALL + "<id:annotator>/"

api_patterns = [
    path(ALL, api.AnnotatorsView.as_view(), name="model-annotators"),
    path(ALL + "choices/", api.ChoicesView.as_view(), name="model-annotator-choices"),
    path(ALL + "estimate/", api.EstimateView.as_view(), name="model-annotator-estimate"),
    path(ONE, api.AnnotatorView.as_view(), name="model-annotator"),
    path(ONE + "answers.jsonl", api.ModelAnswersView.as_view(), name="model-answers"),
]

urlpatterns = [
    path(ALL, views.AnnotatorsPage.as_view(), name="model-annotators"),
    path(ONE, views.AnnotatorPage.as_view(), name="model-annotator"),
]
