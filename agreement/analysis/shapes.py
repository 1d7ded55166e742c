"""For each shape: how its answers are gathered, and which statistics they get.

Web processes load this module, so whatever needs NumPy is imported where it is used.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar

from agreement import stats
from agreement.analysis.answers import Answers, ReportContext
from agreement.analysis.follow_ups import mark_follow_ups
from agreement.analysis.sets import set_question, sets_in
from agreement.stats.results import ReportData
from studies.kinds import Shape, Variable
from studies.kinds.adoption import UNNAMED
from studies.observations import Observation, best_and_worst

AGREEMENT = ("krippendorff_alpha", "fleiss_kappa", "percent_agreement")
NO_STANCE = ("none", "neutral")


class AnswersWithLabels(Answers):
    """Answers that have no question with labels, such as free text, are only counted."""

    leading_measures: ClassVar[tuple[str, ...]] = ("krippendorff_alpha", "percent_agreement")
    part_measures: ClassVar[tuple[str, ...]] = (*AGREEMENT, "mean")

    def report(self, context: ReportContext) -> ReportData:
        asked = self.asked(Shape.LABELS, Shape.SETS)
        return self._on_questions(asked, context) if asked else _counts_only(self, context)

    def _on_questions(
        self, asked: Sequence[Variable], context: ReportContext, main: ReportData | None = None
    ) -> ReportData:
        """The report on these questions, after the `main` one's if the shape has its own."""
        from agreement.stats.report import each_question, with_questions

        sets = [one for one in asked if one.shape.traits.is_set]
        share = 1 - len(sets) / len(asked)
        labels = None
        if questions := self._questions(context.min_share, asked):
            labels = self._on_labels(questions, context.during(context.progress, 0, share))
        if labels and not (sets or main or any(one.shown_if for one in asked)):
            return labels
        found = [*([main] if main else []), *(each_question(labels) if labels else [])]
        for place, one in enumerate(sets):
            start = share + place / len(asked)
            step = context.during(context.progress, start, start + 1 / len(asked))
            found.append(each_question(self._on_set(one, step))[0])
        parts = {one["question"]: one for one in found}
        mark_follow_ups(self.variables, parts, len(self.items))
        report = with_questions([parts[one.key] for one in self.variables if one.key in parts])
        return report | {"cross_tables": labels["cross_tables"] if labels else []}

    def _on_labels(self, questions: list["stats.Question"], context: ReportContext) -> ReportData:
        times, order = len(questions), self.order
        return stats.labels_report(
            self.items * times,
            self.annotators * times,
            [value for question in questions for value in self.values[question.name]],
            questions=questions,
            asked=[question.name for question in questions for _ in self.items] if times > 1 else None,
            order=order if order is None or times == 1 else list(order) * times,
            context=context,
        )

    def _on_set(self, asked: Variable, context: ReportContext) -> ReportData:
        ticked, lacking = sets_in(self.values[asked.key])
        return stats.sets_report(
            self.items,
            self.annotators,
            ticked,
            question=set_question(asked, context.min_share),
            not_offered=lacking,
            order=self.order,
            context=context,
        )

    def forecast(self, units_with_item: float, seed: int) -> dict[str, Any]:
        from agreement.stats.rounds.forecast import labels_forecast

        main = self._questions()[0]
        return labels_forecast(self.items, self.annotators, self.values[main.name], question=main, seed=seed)

    def disputed(self, most: int) -> Sequence[Any]:
        from agreement.stats.judgments import encode_judgments
        from agreement.stats.reliability import coefficients, diagnosis
        from agreement.stats.sets.answers import encode_sets
        from agreement.stats.sets.report import disputed_sets

        if not (asked := self.asked(Shape.LABELS, Shape.SETS)):
            return []
        if asked[0].shape.traits.is_set:
            ticked, lacking = sets_in(self.values[asked[0].key])
            coded = encode_sets(self.items, self.annotators, ticked, set_question(asked[0]), lacking)
            return disputed_sets(coded, most=most)
        main = self._questions()[0]
        labels = encode_judgments(self.items, self.annotators, self.values[main.name], main)
        return diagnosis.disputed_items(coefficients.LabelCounts(labels), most)

    def _questions(self, min_share: float = 0, among: Sequence[Variable] = ()) -> list["stats.Question"]:
        asked = (one for one in among or self.variables if one.shape.traits.is_label)
        return [stats.Question(one.key, one.level, one.values, min_share) for one in asked]


class AnswersWithSets(AnswersWithLabels):
    leading_measures = ("masi_alpha", "percent_agreement")
    part_measures = ("masi_alpha", "percent_agreement")


class AnswersWithSpans(AnswersWithLabels):
    leading_measures = ("krippendorff_alpha", "masi_alpha", "boundary_f1", "span_question_alpha")
    part_measures = (*AGREEMENT, "masi_alpha")

    def lists(self) -> dict[str, list[list[Any]]]:
        lists: dict[str, list[list[Any]]] = {one.key: self.spans for one in self.asked(Shape.SPANS)[:1]}
        return lists | {one.key: self.flags for one in self.asked(Shape.FLAGS)[:1]}

    def report(self, context: ReportContext) -> ReportData:
        main = self._questions(context.min_share)[0]
        labels = set(main.labels or self.values[main.name])
        further = [one for one in self.asked(Shape.LABELS, Shape.SETS) if one.key != main.name]
        end = 0.6 if further else 1
        report = stats.spans_report(
            self.items,
            self.annotators,
            self.values[main.name],
            self.spans,
            self.flags or None,
            question=main,
            span_targets=self.asked(Shape.SPANS)[0].values,
            lengths={item: len(text) for item, text in context.texts.items()},
            polar={label for label in labels if label and label.lower() not in NO_STANCE},
            order=self.order,
            context=context.during(context.progress, 0, end),
        )
        if not further:
            return report
        return self._on_questions(further, context.during(context.progress, end, 1), report)


class AnswersWithVotes(Answers):
    leading_measures = ("division",)
    part_measures = (
        "division",
        "polarization",
        "judgments_per_item",
        "mean_share_agree",
        "spearman_brown",
        "split_half",
        "krippendorff_alpha",
    )

    def report(self, context: ReportContext) -> ReportData:
        return stats.agreement_report(*self.votes(), order=self.order, threshold=0, context=context)

    def forecast(self, units_with_item: float, seed: int) -> dict[str, Any]:
        from agreement.stats.rounds.forecast import agreement_forecast

        return agreement_forecast(*self.votes(), seed=seed)

    def disputed(self, most: int) -> Sequence[Any]:
        from agreement.stats.opinions.report import PASS, encode_opinions
        from agreement.stats.reliability import coefficients, diagnosis

        votes = encode_opinions(*self.votes(), None, ())
        return diagnosis.disputed_items(coefficients.LabelCounts(votes.only(votes.value != PASS)), most)


class AnswersWithChoices(Answers):
    leading_measures = ("split_half_tuples",)
    part_measures = ("spearman_brown", "split_half", "split_half_tuples", "judgments_per_item")

    def gather(self, rows: Iterable[Observation]) -> None:
        key, tuples, votes = self.asked(Shape.CHOICES)[0].key, [], []
        vote = next((one.key for one in self.asked(Shape.VOTES)), None)
        for _, answer in groupby(rows, attrgetter("assignment")):
            given = list(answer)
            shown = [row for row in given if row.question == key]
            best, worst = best_and_worst(shown)
            tuples.append([row.item for row in shown])
            self.annotators.append(shown[0].annotator)
            self.best.append(best)
            self.worst.append(worst)
            if vote:
                votes += [row for row in given if row.question == vote]
        self.tuples = tuples
        if vote:
            # Of somebody's votes on an item that several tuples showed, the last one stands.
            self.own_votes = AnswersWithVotes(Shape.VOTES, self.variables)
            self.own_votes.gather(votes)

    def report(self, context: ReportContext) -> ReportData:
        named = None if self.tuples and set(self.annotators) <= {UNNAMED} else self.annotators
        return stats.bws_report(self.tuples, self.best, self.worst, named, order=self.order, context=context)

    def forecast(self, units_with_item: float, seed: int) -> dict[str, Any]:
        from agreement.stats.rounds.forecast import bws_forecast

        # A file may name no annotators, and then each answer stands for a person.
        named = self.annotators if len(set(self.annotators)) > 1 else None
        return bws_forecast(
            self.tuples, self.best, self.worst, named, tuples_with_item=units_with_item, seed=seed
        )

    def disputed(self, most: int) -> Sequence[Any]:
        from agreement.stats.bws import choices, report

        return report.disputed_choices(choices.encode_choices(self.tuples, self.best, self.worst), most)

    def columns(self) -> Iterator[tuple[Variable, Sequence[str], Sequence[str]]]:
        tuples = [sorted(shown) for shown in self.tuples]
        for end, picks in (("best", self.best), ("worst", self.worst)):
            places = [str(shown.index(pick)) for shown, pick in zip(tuples, picks, strict=True)]
            yield Variable(end, self.shape), list(map(json.dumps, tuples)), places


def _counts_only(answers: Answers, context: ReportContext) -> ReportData:
    from agreement.stats.report import new_report

    people, given = len(set(answers.annotators)), len(answers.items)
    headline = f"Free text is collected, not scored. Answers so far: {given:,}."
    return new_report("texts", context) | {
        "verdict": {"level": "undefined", "headline": headline, "measure": None, "advice": []},
        "counts": {"items": len(set(answers.items)), "annotators": people, "judgments": given},
    }


ANSWERS: dict[Shape, type[Answers]] = {
    Shape.LABELS: AnswersWithLabels,
    Shape.SETS: AnswersWithSets,
    Shape.VOTES: AnswersWithVotes,
    Shape.CHOICES: AnswersWithChoices,
    Shape.SPANS: AnswersWithSpans,
    Shape.FLAGS: AnswersWithLabels,
    Shape.TEXTS: AnswersWithLabels,
}
