from django.urls import path

from classifiers.active import urls as active
from classifiers.annotating import urls as annotating
from classifiers.labelling import views as labelling_views
from classifiers.labelling.api import LabelsApi
from classifiers.training import views as training_views
from classifiers.training.api import LexiconsApi, ModelsApi, ReferencesApi
from studies.web.routes import STUDY

MODEL = STUDY + "models/<id:model>/"

api_patterns = [
    *active.api_patterns,
    *annotating.api_patterns,
    path("estimators/", ModelsApi.route(get="estimators"), name="estimators"),
    path(STUDY + "lexicons/", LexiconsApi.route(get="index", post="upload"), name="lexicons"),
    path(STUDY + "lexicons/<id:resource>/", LexiconsApi.route(delete="remove"), name="lexicon"),
    path(STUDY + "references/", ReferencesApi.route(get="index", post="upload"), name="references"),
    path(STUDY + "references/<id:resource>/", ReferencesApi.route(delete="remove"), name="reference"),
    path(STUDY + "models/", ModelsApi.route(get="index", post="train"), name="models"),
    path(MODEL, ModelsApi.route(get="read", delete="remove"), name="model"),
    path(MODEL + "evaluation/", ModelsApi.route(get="evaluation", post="evaluate"), name="model-evaluation"),
    path(MODEL + "charts/<slug:chart>.<slug:suffix>", ModelsApi.route(get="chart"), name="model-chart"),
    path(MODEL + "predict/", ModelsApi.route(post="predict"), name="model-predict"),
    path(MODEL + "model.zip", ModelsApi.route(get="file"), name="model-download"),
    path(MODEL + "labels/", LabelsApi.route(get="index", post="label"), name="model-labels"),
    path(MODEL + "labels.csv", LabelsApi.route(get="file"), name="model-labels-file"),
]

urlpatterns = [
    *active.urlpatterns,
    *annotating.urlpatterns,
    path(STUDY + "models/", training_views.ModelsPage.as_view(), name="models"),
    path(MODEL, training_views.ModelPage.as_view(), name="model"),
    path(MODEL + "labels/", labelling_views.LabelsPage.as_view(), name="model-labels"),
]
