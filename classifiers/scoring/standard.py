"""What models are held against on one question: the gold as a release would have it, and people's blind answers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from agreement.analysis.answers import Answers
from agreement.estimates.answers import alt_test_of, answers_by_item, outcomes_of
from agreement.estimates.designs import why_not_random
from agreement.reports.rounds import read_answers
from agreement.stats.accuracy.scores import AgainstGold
from agreement.stats.estimates.alt_test import FEWEST_ITEMS
from agreement.stats.estimates.results import AltTest
from agreement.stats.reliability.stand_ins import stand_in_agreement
from agreement.stats.results import Measures
from gold.curation.rules import apply_rule, rule_of
from gold.models import Decision
from gold.shapes import RuleResult, questions_with_gold
from studies.items.importing import item_rows
from studies.kinds import Variable
from studies.models import Round
from studies.samples.drawing import sample_of


class PeoplesStandard:
    def __init__(self, round: Round, variable: Variable) -> None:
        self.round, self.variable = round, variable
        standing = read_answers(round, blind=False)
        self.simulated = round.study.participants.filter(simulated=True, enrolments__round=round).exists()
        blind = answers_by_item(round, variable, blind=True)
        self.blind = {item: answers for item, answers in blind.items() if item not in standing.left_out.ids}
        self.outcomes = outcomes_of(variable, self.blind)
        self.gold: dict[str, np.ndarray] = {}
        """By item, its row for `AgainstGold`."""
        self.unsettled = self.curated = 0
        for item, cells, decided in self._gold_cells(standing):
            if np.isnan(row := self._row(cells, decided)).all():
                self.unsettled += bool(cells["judgments"])
            else:
                self.gold[item], self.curated = row, self.curated + decided
        self.positions = dict(item_rows(round.study, {*self.gold, *self.blind}, "key", "position"))
        self.weights = self._weights({*standing.items, *self.positions})

    def _gold_cells(self, answers: Answers) -> Iterator[tuple[str, dict[str, Any], bool]]:
        rule = rule_of(self.round)
        rulings, decisions = (
            apply_rule(answers, rule),
            {one.item: one for one in Decision.objects.standing(self.round)},
        )
        question = next(
            one for one in questions_with_gold(answers, rule) if one.question.key == self.variable.key
        )
        for item in sorted({*rulings, *decisions} - answers.left_out.ids):
            ruling, decision = rulings.get(item) or RuleResult(), decisions.get(item)
            dropped = decision.action == Decision.Action.EXCLUDE if decision else ruling.flagged
            if not dropped and question.applies(ruling, decision):
                cells = question.cells(ruling, decision, "")
                cells["ratings"] = list(ruling.outcome(self.variable.key).votes.elements())
                yield (
                    item,
                    {name.removeprefix(question.prefix): one for name, one in cells.items()},
                    bool(decision),
                )

    def _row(self, cells: dict[str, Any], decided: bool) -> np.ndarray:
        """A scale's score is the mean rating, unless a curator has chosen a point."""
        outcomes = self.outcomes
        [row] = outcomes.rows([cells["labels" if outcomes.multiple else "label"]])
        row[[outcomes.labels.index(one) for one in cells.get("undecided", ())]] = np.nan
        if outcomes.points is not None and not decided:
            row[-1] = np.mean([outcomes.understood(one) for one in cells["ratings"]] or np.nan)
        return row

    def _weights(self, answered: set[str]) -> dict[str, float]:
        """In a stratified sample, how many of the corpus's items each stands for."""
        if not (self.round.spec.sample and (sample := sample_of(self.round))):
            return {}
        members = sample.stratum_by_position(self.round.items_seen)
        strata = {
            key: members[at]
            for key, at in item_rows(self.round.study, answered, "key", "position")
            if at < len(members)
        }
        weights = {one: members.count(one) / n if one else 1.0 for one, n in Counter(strata.values()).items()}
        return {key: weights[one] for key, one in strata.items()} if len(weights) > 1 else {}

    def table(self, said: Mapping[str, Any], items: Sequence[str]) -> AgainstGold:
        outcomes = self.outcomes
        return AgainstGold(
            outcomes.shown,
            np.array([self.gold[item] for item in items]).reshape(len(items), len(outcomes.columns)),
            outcomes.rows(said[item] for item in items),
            np.array([self.weights.get(item, 1.0) for item in items]),
            outcomes.multiple,
        )

    def alt_test(self, said: Mapping[str, Any], epsilon: float) -> AltTest:
        test = alt_test_of(self.outcomes, self.blind, said, epsilon)
        if not test["undefined"]:
            return test
        given = {
            item: [one.annotator for one in some if one.value is not None]
            for item, some in self.blind.items()
        }
        shared = Counter(
            person
            for item, people in given.items()
            if len(people) > 1 and self.outcomes.understood(said.get(item)) is not None
            for person in people
        )
        if all(len(people) < 2 for people in given.values()):
            test["undefined"] = "It takes two or more people on each item, and no item has more than one."
        elif (most := max(shared.values(), default=0)) < FEWEST_ITEMS:
            test["undefined"] = f"{test['undefined']} The most is {most}."
        return test

    def alpha(self, said: Mapping[str, Any]) -> Measures:
        """Between two `people`, and between the `model` and a person. Two sets agree if they are the same."""
        outcomes = self.outcomes
        known = {item: (outcomes.understood(one.value) for one in some) for item, some in self.blind.items()}
        people = {item: [str(one) for one in some if one is not None] for item, some in known.items()}
        own = {item: outcomes.understood(value) for item, value in said.items()}
        if (level := self.variable.level) != "nominal":
            # Scores may lie between a scale's points, and ordinal distances go by the order of all that occur.
            numbers = {float(one) for some in people.values() for one in some} | set(own.values()) - {None}
            labels = list(map(str, sorted(numbers)))
        else:
            labels = []
        model = {item: str(one) for item, one in own.items() if one is not None}
        return stand_in_agreement(people, model, level, labels)["krippendorff_alpha"]

    def warnings(self) -> list[str]:
        round = self.round
        picked = not round.imported and bool(round.spec.active_learning) and why_not_random(round)
        notes = {
            "Except in F1, two sets of labels agree only if they are the same.": self.outcomes.multiple,
            "Some answers are simulated participants', and say nothing about real people.": self.simulated,
            "People saw a model's suggestions, which may have drawn the gold towards that model.": round.spec.suggests,
            f"{picked} A model may do otherwise on the other items.": picked,
            "The sample is stratified, so accuracy, F1 and error weight each item by the inverse of its chance. "
            "Counts, α and the alternative annotator test are of the sample as it is.": self.weights,
        }
        return [note for note, holds in notes.items() if holds]
