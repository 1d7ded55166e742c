from django.urls import path

from classifiers.active import urls as active
from classifiers.annotating import urls as annotating
from classifiers.labelling import api as labelling_api
from classifiers.labelling import views as labelling_views
from classifiers.models import Resource
from classifiers.training import api
from classifiers.training import views as training_views
from studies.web.routes import STUDY

MODEL = STUDY + "models/<id:model>/"
REFERENCE = Resource.Use.REFERENCE

api_patterns = [
    *active.api_patterns,
    *annotating.api_patterns,
    path("estimators/", api.EstimatorsView.as_view(), name="estimators"),
    path(STUDY + "lexicons/", api.LexiconsView.as_view(), name="lexicons"),
    path(STUDY + "lexicons/<id:resource>/", api.LexiconView.as_view(), name="lexicon"),
    path(STUDY + "references/", api.LexiconsView.as_view(use=REFERENCE), name="references"),
    path(STUDY + "references/<id:resource>/", api.LexiconView.as_view(use=REFERENCE), name="reference"),
    path(STUDY + "models/", api.ModelsView.as_view(), name="models"),
    path(MODEL, api.ModelView.as_view(), name="model"),
    path(MODEL + "evaluation/", api.EvaluationView.as_view(), name="model-evaluation"),
    path(MODEL + "charts/<slug:chart>.<slug:suffix>", api.ModelChartView.as_view(), name="model-chart"),
    path(MODEL + "predict/", api.PredictView.as_view(), name="model-predict"),
    path(MODEL + "model.zip", api.ModelFileView.as_view(), name="model-download"),
    path(MODEL + "labels/", labelling_api.LabelsView.as_view(), name="model-labels"),
    path(MODEL + "labels.csv", labelling_api.LabelsFileView.as_view(), name="model-labels-file"),
]

urlpatterns = [
    *active.urlpatterns,
    *annotating.urlpatterns,
    path(STUDY + "models/", training_views.ModelsPage.as_view(), name="models"),
    path(MODEL, training_views.ModelPage.as_view(), name="model"),
    path(MODEL + "labels/", labelling_views.LabelsPage.as_view(), name="model-labels"),
]
