"""Every model's figures on one question of a round."""

from typing import Any

from agreement.analysis.answers import refusing
from agreement.labellers.queries import labelled_variable
from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.scoring.contenders import MOST_SCORED, contenders_for, fair_labels, pair_of
from classifiers.scoring.options import EPSILONS, ScoreOptions
from classifiers.scoring.words import comparison_in_words
from studies.jobs.deferred import Deferred
from studies.models import Round


def score_models(round: Round, options: dict[str, Any], models: list[str]) -> dict[str, Any]:
    """`models` only tells a stored result from one about other labels."""
    from agreement.stats.accuracy.scores import compare_against_gold, score_against_gold
    from classifiers.scoring.standard import PeoplesStandard

    asked = ScoreOptions.model_validate(options)
    variable = labelled_variable(round, asked.question)
    every = contenders_for(round, variable)
    pair = pair_of(every, asked)
    scored = [one for place, one in enumerate(every) if place < MOST_SCORED or one in pair]
    with refusing():
        standard = PeoplesStandard(round, variable)
        entries, fair = [], fair_labels(scored, round, variable, standard.positions)
        for one in scored:
            labels = fair[one.key]
            items = [item for item in standard.gold if item in labels.said]
            entries.append(
                {
                    "key": one.key,
                    "name": one.name,
                    "source": MODEL_LABELLED,
                    **score_against_gold(standard.table(labels.said, items)),
                    "learned": len(labels.learned.intersection(standard.gold)),
                    "krippendorff_alpha": standard.alpha(labels.said),
                    "alt_test": standard.alt_test(labels.said, EPSILONS[asked.coders]),
                }
            )
        comparison: dict[str, Any] | None = None
        if pair:
            shared = [item for item in standard.gold if all(item in fair[one.key].said for one in pair)]
            first, second = (standard.table(fair[one.key].said, shared) for one in pair)
            comparison = {"models": [one.key for one in pair], **compare_against_gold(first, second)}
            comparison["verdict"] = comparison_in_words(comparison, *(one.name for one in pair))
    unscored = len(every) - len(scored)
    return {
        "question": variable.key,
        "gold": {"items": len(standard.gold), "curated": standard.curated, "unsettled": standard.unsettled},
        "models": entries,
        "comparison": comparison,
        "warnings": standard.warnings()
        + [f"Older models that are scored only when you compare them: {unscored:,}."] * bool(unscored),
    }


find_model_scores = Deferred("score_models", score_models)
