from django.urls import path

from classifiers.annotating import views
from classifiers.annotating.api import AnnotatorsApi
from studies.web.routes import ROUND

ALL = ROUND + "model-annotators/"
ONE = ALL + "<id:annotator>/"

api_patterns = [
    path(ALL, AnnotatorsApi.route(get="index", post="start"), name="model-annotators"),
    path(ALL + "choices/", AnnotatorsApi.route(get="choices"), name="model-annotator-choices"),
    path(ALL + "estimate/", AnnotatorsApi.route(post="estimate"), name="model-annotator-estimate"),
    path(ONE, AnnotatorsApi.route(get="read", delete="remove"), name="model-annotator"),
    path(ONE + "answers.jsonl", AnnotatorsApi.route(get="answers"), name="model-answers"),
]

urlpatterns = [
    path(ALL, views.AnnotatorsPage.as_view(), name="model-annotators"),
    path(ONE, views.AnnotatorPage.as_view(), name="model-annotator"),
]
