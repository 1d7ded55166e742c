"""A bundled model labels a round's corpus: one that learns from the round's answers, or the zero-shot one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any

from agreement.labellers.actions import start_over, write_labels
from agreement.labellers.labels import ItemLabel
from agreement.labellers.spellings import LabelSpellings
from agreement.models import Labeller
from classifiers.estimators import registry, set_cells
from classifiers.estimators.cross_fitting import FoldModels, Said, said_by
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import Recipe, Row, Rows
from classifiers.labelling.choices import ENCODER, ZERO_SHOT
from classifiers.labelling.corpus import WarningSums, open_windows
from studies.codes import digest_of
from studies.errors import Conflict
from studies.items.importing import item_rows
from studies.items.selection import passing_rows
from studies.jobs import Progress
from studies.kinds import Variable
from studies.models import Round
from studies.observations import counted_answers, flattened

FEWEST_EXAMPLES = 10


def label_with_bundled(
    labeller: Labeller, round: Round, variable: Variable, until: int, progress: Progress
) -> list[str]:
    """It learns from the answers up to the id `until`, so a restarted job has the same model. Returns warnings."""
    target, warnings = round.kind.target(round.spec.settings), WarningSums()

    def alive(done: float, step: str) -> None:
        progress(labeller.count / labeller.study.item_count)

    answer: Callable[[Rows], list[Said]]
    basis: list[Any]
    if labeller.origin == ZERO_SHOT:
        model = registry.build("zero-shot").fit([], list(variable.values))
        answer, warn, basis = (
            partial(said_by, model, progress=alive),
            model.warnings,
            [variable.values, target],
        )
    else:
        examples = list(_examples(round, variable, until, target))
        if len(examples) < FEWEST_EXAMPLES:
            raise Conflict(
                f"People have labelled {len(examples)} texts on this question, and a model needs {FEWEST_EXAMPLES}."
            )
        problem = pose(examples, Recipe(_model_name(labeller, _task(variable)), label="label"))
        folds = FoldModels(problem, alive)
        answer, warn, basis = partial(folds.answer, progress=alive), folds.warnings, [problem.model, examples]
    if labeller.about.get("basis") != (digest := digest_of(repr(basis))):
        start_over(labeller, basis=digest, cross_fitted=labeller.origin != ZERO_SHOT)
    for window in open_windows(labeller, progress):
        items = passing_rows(round, window.start, window.stop, fields=("position", "text", "target"))
        rows = {
            position: {"text": text, "target": own or target}
            for position, text, own in items
            if text and position not in window.labelled
        }
        if some := list(rows.values()):
            warnings.add(warn(some))
            write_labels(
                labeller, [ItemLabel(at, *said) for at, said in zip(rows, answer(some), strict=True)]
            )
    return list(warnings)


def _task(variable: Variable) -> str:
    if variable.shape.traits.is_set:
        return "sets"
    return "scores" if LabelSpellings(variable).takes_scores else "labels"


def _model_name(labeller: Labeller, task: str) -> str:
    return registry.NEURAL_DEFAULTS[task] if labeller.origin == ENCODER else registry.default_model(task)


def _examples(round: Round, variable: Variable, until: int, target: str) -> Iterator[Row]:
    given, task = defaultdict(list), _task(variable)
    for row in flattened(round, counted_answers(round).filter(pk__lte=until)):
        if row.question == variable.key:
            given[row.item].append(row.value)
    for key, text, own in sorted(item_rows(round.study, given, "key", "text", "target")):
        if text:
            yield {"text": text, "target": own or target, "label": _usual(given[key], task)}


def _usual(values: list[Any], task: str) -> str:
    """The mean, the labels that half or more ticked, or the commonest label. In a tie, the earliest stands."""
    if task == "scores":
        return f"{fmean(map(float, values)):.6f}"
    if task == "sets":
        ticks = Counter(label for labels in values for label in labels)
        return set_cells.written(label for label, count in ticks.items() if 2 * count >= len(values))
    return Counter(values).most_common(1)[0][0]
