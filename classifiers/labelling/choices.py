"""The models that could label a round's corpus."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings

from agreement.models import Labeller
from classifiers.annotating.questions import models_can_answer
from classifiers.estimators import registry
from classifiers.estimators.neural import extra
from classifiers.estimators.rows import polar_labels
from classifiers.labelling.queries import can_label, question_of, title_of
from classifiers.training.queries import models_of
from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.kinds import Variable
from studies.models import Round
from studies.observations import counted_answers

NGRAMS, ENCODER, ZERO_SHOT = "bundled:ngrams", "bundled:encoder", "bundled:zero-shot"
SOURCES = {
    "bundled": Labeller.Source.BUNDLED,
    "trained": Labeller.Source.TRAINED,
    "endpoint": Labeller.Source.CONNECTED,
}


@dataclass(frozen=True)
class CorpusModel:
    key: str
    name: str
    description: str
    misfit: str = ""
    """Why it cannot label this round's items. Empty if it can."""

    @property
    def source(self) -> str:
        return SOURCES[self.key.partition(":")[0]]


def corpus_models(round: Round, variable: Variable) -> list[CorpusModel]:
    unasked = "" if models_can_answer(round) else "Only people can answer a round of this kind."
    return [
        *_bundled(round, variable),
        *(
            CorpusModel(f"trained:{model.pk}", title_of(model), "trained in this study")
            for model in models_of(round.study).exclude(folder="").filter(release__retracted=None).defer(None)
            if can_label(model) and question_of(model) == (variable.key, True)
        ),
        *(
            CorpusModel(f"endpoint:{name}", name, "connected, and may charge", unasked)
            for name in settings.LANGUAGE_MODELS.names
        ),
    ]


def corpus_model(round: Round, variable: Variable, key: str) -> CorpusModel:
    known = {one.key: one for one in corpus_models(round, variable)}
    if key not in known:
        raise Refusal(f"There is no model “{key}” for this question. {suggestion(key, known)}")
    if known[key].misfit:
        raise Refusal(f"{known[key].name} cannot label these items. {known[key].misfit}")
    return known[key]


def _bundled(round: Round, variable: Variable) -> Iterator[CorpusModel]:
    untaught = (
        ""
        if counted_answers(round).exists()
        else "It learns from the round's answers, and there are none yet."
    )
    absent = "" if extra.installed() else f"It {extra.MISSING}"
    is_set, learns = variable.shape.traits.is_set, "learns from this round's answers"
    no_sets = "It gives one label, not a set." * (is_set and "sets" not in registry.NEURAL_DEFAULTS)
    is_stance = polar_labels(variable.values) and len(variable.values) <= 3 and not is_set
    no_stance = "" if is_stance else "It knows the labels favor and against, and one for neither."
    yield CorpusModel(NGRAMS, "N-gram model", learns, untaught)
    yield CorpusModel(ENCODER, "Encoder model", f"{learns}, slowly", no_sets or absent or untaught)
    yield CorpusModel(ZERO_SHOT, "Zero-shot stance", "needs no answers, and is slow", no_stance or absent)
