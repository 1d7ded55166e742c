"""The models that can be held against a round's gold: its model annotators, and the study's labellers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from agreement.labellers.queries import labellers_of, labels_at
from agreement.models import Labeller
from classifiers.models import ModelAnnotator, ModelAnswer
from classifiers.scoring.options import ScoreOptions
from studies.db.bulk import stream_rows
from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.kinds import Variable
from studies.models import Round

MOST_SCORED = 12


@dataclass(frozen=True)
class Contender:
    key: str
    name: str
    row: ModelAnnotator | Labeller

    @property
    def stamp(self) -> str:
        """Differs after any change to what it has said."""
        if isinstance(self.row, Labeller):
            return f"{self.key}/{self.row.version}"
        return f"{self.key}/{self.row.job_id}/{self.row.job and self.row.job.pending}"


@dataclass
class FairLabels:
    said: dict[str, Any] = field(default_factory=dict)
    """By item that it was asked about and has not learned from, its value, or None for no answer."""
    learned: set[str] = field(default_factory=set)


def contenders_for(round: Round, variable: Variable) -> list[Contender]:
    """The newest first, each under a name of its own."""
    annotators = round.model_annotators.select_related("job").defer("job__arguments", "prompt")
    found = [
        *(Contender(f"annotator:{one.pk}", one.title, one) for one in annotators),
        *(Contender(f"labeller:{one.pk}", one.name, one) for one in labellers_of(round, variable.key)),
    ]
    found.sort(key=lambda one: one.row.created, reverse=True)
    for detail in (_detail, lambda one: one.key):
        times = Counter(one.name for one in found)
        found = [
            replace(one, name=f"{one.name} ({detail(one)})") if times[one.name] > 1 else one for one in found
        ]
    return found


def _detail(one: Contender) -> str:
    if isinstance(one.row, Labeller):
        return f"all items, {one.row.round}"
    return f"instructions {one.row.instructions_version}"


def pair_of(contenders: list[Contender], options: ScoreOptions) -> list[Contender]:
    """The two to compare, or none if there is only one."""
    by_key, named = {one.key: one for one in contenders}, (options.first, options.second)
    for key in filter(None, named):
        if key not in by_key:
            raise Refusal(f"No model “{key}” has labelled this question. {suggestion(key, by_key)}".strip())
    others = (one for one in contenders if one.key not in named)
    return [by_key[key] if key else next(others) for key in named] if len(contenders) > 1 else []


def fair_labels(
    contenders: list[Contender], round: Round, variable: Variable, positions: Mapping[str, int]
) -> dict[str, FairLabels]:
    """By their keys, what they say of the items at these positions."""
    found = {
        one.key: _of_labeller(one.row, positions) if isinstance(one.row, Labeller) else FairLabels()
        for one in contenders
    }
    annotators = {one.row.pk: found[one.key] for one in contenders if isinstance(one.row, ModelAnnotator)}
    answers = ModelAnswer.objects.filter(annotator__in=list(annotators))
    stored = stream_rows(answers, "annotator", "items", "value", "learned") if annotators else ()
    for annotator, keys, value, learned in stored:
        rows = round.kind.flatten(round.spec.settings, keys, value) if value else ()
        said = {item: given for item, question, given in rows if question == variable.key}
        for key in filter(positions.__contains__, keys):
            if learned:
                annotators[annotator].learned.add(key)
            else:
                annotators[annotator].said[key] = said.get(key)
    return found


def _of_labeller(labeller: Labeller, positions: Mapping[str, int]) -> FairLabels:
    found, labels = FairLabels(), labels_at(labeller, positions.values())
    # A classifier answers whatever it is asked, so it was not asked about an item that has no label.
    may_decline = labeller.source in (Labeller.Source.UPLOADED, Labeller.Source.CONNECTED)
    for key, position in positions.items():
        label = labels.get(position)
        if label and label.fair[0] is None:
            found.learned.add(key)
        elif label or may_decline:
            found.said[key] = label.fair[0] if label else None
    return found
