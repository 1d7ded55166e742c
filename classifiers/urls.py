from django.urls import path

from classifiers.active.api import LearningApi
from classifiers.active.views import LearningPage
from classifiers.annotating.api import AnnotatorsApi
from classifiers.annotating.views import AnnotatorPage, AnnotatorsPage
from classifiers.labelling.api import LabellersApi, LabelsApi
from classifiers.labelling.views import LabellerPage, LabellersPage, LabelsPage
from classifiers.scoring.api import ModelScoresApi
from classifiers.scoring.views import ModelScoresPage
from classifiers.training.api import LexiconsApi, ModelsApi, ReferencesApi
from classifiers.training.views import ModelPage, ModelsPage
from studies.web.addresses import ROUND, STUDY

LEARNING = ROUND + "active-learning/"
ANNOTATORS = ROUND + "model-annotators/"
ANNOTATOR = ANNOTATORS + "<id:annotator>/"
SCORES = ANNOTATORS + "scores/"
MODEL = STUDY + "models/<id:model>/"
LABELLERS = ROUND + "labellers/"
LABELLER = STUDY + "labellers/<id:labeller>/"

api_patterns = [
    path(LEARNING, LearningApi.route(get="read", post="retrain"), name="active-learning"),
    path(LEARNING + "curve.<slug:suffix>", LearningApi.route(get="curve"), name="learning-curve"),
    path(ANNOTATORS, AnnotatorsApi.route(get="index", post="start"), name="model-annotators"),
    path(ANNOTATORS + "choices/", AnnotatorsApi.route(get="choices"), name="model-annotator-choices"),
    path(ANNOTATORS + "estimate/", AnnotatorsApi.route(post="estimate"), name="model-annotator-estimate"),
    path(ANNOTATOR, AnnotatorsApi.route(get="read", delete="remove"), name="model-annotator"),
    path(ANNOTATOR + "read-again/", AnnotatorsApi.route(post="reread"), name="model-annotator-reread"),
    path(ANNOTATOR + "answers.jsonl", AnnotatorsApi.route(get="answers"), name="model-answers"),
    path(SCORES, ModelScoresApi.route(post="compute"), name="model-scores"),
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
    path(LABELLERS, LabellersApi.route(post="start"), name="label-corpus"),
    path(LABELLERS + "choices/", LabellersApi.route(get="choices"), name="labeller-choices"),
    path(LABELLERS + "cost/", LabellersApi.route(post="cost"), name="labeller-cost"),
    path(ROUND + "predictions/", LabellersApi.route(post="upload"), name="predictions"),
    path(STUDY + "labellers/", LabellersApi.route(get="index", post="declare"), name="labellers"),
    path(LABELLER, LabellersApi.route(get="read", delete="remove"), name="labeller"),
    path(LABELLER + "labels.csv", LabellersApi.route(get="file"), name="labeller-file"),
]

urlpatterns = [
    path(LABELLERS, LabellersPage.as_view(), name="labellers"),
    path(LABELLER, LabellerPage.as_view(), name="labeller"),
    path(LEARNING, LearningPage.as_view(), name="active-learning"),
    path(ANNOTATORS, AnnotatorsPage.as_view(), name="model-annotators"),
    path(ANNOTATOR, AnnotatorPage.as_view(), name="model-annotator"),
    path(SCORES, ModelScoresPage.as_view(), name="model-scores"),
    path(STUDY + "models/", ModelsPage.as_view(), name="models"),
    path(MODEL, ModelPage.as_view(), name="model"),
    path(MODEL + "labels/", LabelsPage.as_view(), name="model-labels"),
]
