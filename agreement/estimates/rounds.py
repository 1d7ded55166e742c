"""A round's estimates, in one pass over the items that holds a byte for each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from agreement.estimates.answers import alt_test_of, answers_by_item, item_means, outcomes_of
from agreement.estimates.designs import design_of
from agreement.estimates.groups import ItemGroups
from agreement.estimates.options import EstimateOptions, EstimateReport, EstimateSource
from agreement.estimates.reporting import reported
from agreement.labellers.labels import unpack
from agreement.labellers.queries import labelled_variable, labels_at
from agreement.models import LabelBlock, Labeller
from agreement.stats.estimates.alt_test import no_alt_test
from agreement.stats.estimates.report import FEWEST, JudgedSample, estimate_corpus
from agreement.stats.estimates.tally import CorpusTally
from studies.errors import Conflict, Refusal
from studies.items.importing import item_rows
from studies.jobs import Progress
from studies.models import Participant, Round
from studies.observations import standing_skips
from studies.samples.strata import windows


def compute_estimates(
    round: Round, options: EstimateOptions, labeller: Labeller | None, progress: Progress
) -> EstimateReport:
    return _RoundEstimating(round, options, labeller, progress).report()


class _RoundEstimating:
    def __init__(
        self, round: Round, options: EstimateOptions, labeller: Labeller | None, progress: Progress
    ) -> None:
        self.round, self.options, self.labeller, self.progress = round, options, labeller, progress
        self.variable = labelled_variable(round, options.question)
        self.answers = answers_by_item(round, self.variable)
        keys = dict(item_rows(round.study, self.answers, "position", "key"))
        self.design = design_of(round, keys, options.declared_random, lambda done: progress(0.2 * done))
        self.members = np.frombuffer(self.design.members, dtype=np.uint8).copy()
        removed = round.study.removed_items.filter(position__lt=len(self.members))
        self.members[np.fromiter(removed.values_list("position", flat=True).iterator(), int)] = 0
        self.keys = {at: keys[at] for at in sorted(keys) if at < len(self.members) and self.members[at]}
        """By position, the labelled items that count."""
        self.drawn = [at for at in self.design.drawn if self.members[at]]
        self.unreached = self._leave_out_unreached()
        if not self.keys:
            raise Conflict("Nobody has answered this question yet.")
        self.outcomes = outcomes_of(self.variable, self.answers)
        self.groups = ItemGroups(round.study, options)

    def _leave_out_unreached(self) -> int:
        """Items that joined later count once people have labelled a few of them. Returns how many do not yet."""
        count = len(self.design.later) + 1
        sizes, labelled = (
            np.bincount(one, minlength=count) for one in (self.members, self.members[list(self.keys)])
        )
        waiting = np.array([False, *self.design.later]) & (labelled < np.minimum(sizes, FEWEST))
        self.members[waiting[self.members]] = 0
        self.keys = {at: key for at, key in self.keys.items() if self.members[at]}
        return int(sizes[waiting].sum())

    def report(self) -> EstimateReport:
        options, positions = self.options, list(self.keys)
        tally, groups = self._tally()
        answers = [self.answers[key] for key in self.keys.values()]
        labels = labels_at(self.labeller, positions) if self.labeller else {}
        said = {key: labels[at].fair[0] if at in labels else None for at, key in self.keys.items()}
        sample = JudgedSample(
            item_means(self.outcomes, self.variable, answers),
            self.outcomes.rows(said.values()),
            [groups[at] for at in positions],
            self.members[positions].astype(int) - 1,
            sum(map(len, answers)),
        )
        if learned := sum(label.fair[0] is None for label in labels.values()):
            why = f"The model learned from {learned:,} of the sampled items, and has no cross-fitted labels for them."
            sample = replace(sample, unusable=why)
        alt_test = no_alt_test("No model has labelled the items.", options.epsilon)
        if self.labeller:
            discussed = self.round.discussed_units.exists()
            blind = answers_by_item(self.round, self.variable, blind=True) if discussed else self.answers
            alt_test = alt_test_of(self.outcomes, blind, said, options.epsilon)
        figures = estimate_corpus(sample, tally, alt_test, bool(options.by), bool(options.period))
        people, names = {one.annotator for some in answers for one in some}, self.variable.names_by_value
        skipped = self._skipped()
        figures["warnings"] += self._notes(people, skipped, figures["items"])
        source: EstimateSource = {
            "question": self.variable.key,
            "labels": [{"key": label, "name": names.get(label, label)} for label in figures["shares"]],
            "group_names": list(figures["groups"]),
            "by": options.by,
            "period": options.period,
            "model": self.labeller.name if self.labeller else None,
            "design": self.design.words,
            "annotators": len(people),
        }
        return reported(
            figures, source, options.margin, max(len(self.drawn) - len(positions) - len(skipped), 0)
        )

    def _tally(self) -> tuple[CorpusTally, dict[int, str]]:
        """The model's labels added up, and the groups of the labelled items."""
        tally, of_sample = CorpusTally(self.outcomes, len(self.design.later)), dict[int, str]()
        for start, stop in windows(0, len(self.members), lambda done: self.progress(0.2 + 0.7 * done)):
            positions = (np.flatnonzero(self.members[start:stop]) + start).tolist()
            said, groups = self._said(start, stop), self.groups.keys(start, stop, positions)
            tally.add(list(map(said.get, positions)), groups, self.members[positions].astype(int) - 1)
            of_sample |= {at: group for at, group in zip(positions, groups, strict=True) if at in self.keys}
        if self.options.by and not any(tally.groups):
            what = "dates that can be read. Write them as 2024-06-09" if self.options.period else "values"
            raise Refusal(f"The column “{self.options.by}” has no {what}.")
        tally.groups = {self.groups.name_of(key): row for key, row in tally.groups.items()}
        return tally, {at: self.groups.name_of(key) for at, key in of_sample.items()}

    def _said(self, start: int, stop: int) -> dict[int, Any]:
        """The corpus must have the same values as the sample, so a cross-fitted one counts here too."""
        numbers = (start // LabelBlock.SIZE, (stop - 1) // LabelBlock.SIZE)
        said: dict[int, Any] = {}
        for block in self.labeller.blocks.filter(number__range=numbers) if self.labeller else ():
            said.update(enumerate(block.values, block.number * LabelBlock.SIZE))
            if block.learned:
                said |= {one.position: one.fair[0] for one in unpack(block) if one.fair[0] is not None}
        return said

    def _skipped(self) -> list[int]:
        """The positions of the items that have skips and no answer."""
        units = (
            standing_skips(self.round)
            .filter(assignment__purpose="work")
            .values_list("assignment__unit__items")
        )
        keys = {key for (some,) in units for key in some} - self.answers.keys()
        found = (at for (at,) in item_rows(self.round.study, keys, "position"))
        return [at for at in found if at < len(self.members) and self.members[at]]

    def _sway(self, lost: list[int]) -> str:
        """The part of the corpus that these unlabelled items of the sample stand for."""
        members = np.frombuffer(self.design.members, dtype=np.uint8)
        sizes, taken = np.bincount(members), np.bincount(members[[*self.keys, *lost]])
        share = (sizes[members[lost]] / taken[members[lost]]).sum() / sizes[1:].sum()
        return f"a share could be off by up to {100 * share:.1f} points more"

    def _notes(self, people: set[str], skipped: list[int], items: int) -> Iterator[str]:
        round, study = self.round, self.round.study
        simulated = Participant.objects.filter(study=study, simulated=True).values_list(
            "pseudonym", flat=True
        )
        if count := len(people.intersection(simulated)):
            yield f"Simulated participants, whose answers say nothing about real people: {count:,}."
        if (waiting := len(self.drawn) - len(self.keys) - len(skipped)) > 0:
            yield (
                f"Sampled items that do not count yet: {waiting:,} of {len(self.drawn):,}. They come in a random "
                "order, so the intervals hold meanwhile, and will narrow."
            )
        if skipped:
            yield (
                f"Items that everyone so far has skipped: {len(skipped):,}. They are taken to be like the others. "
                f"If they are not, {self._sway(skipped)}."
            )
        if removed := sorted(set(self.design.drawn).difference(self.drawn)):
            yield (
                f"Sampled items that have been removed: {len(removed):,}. If that was for what they said, and "
                f"others like them remain in the study, {self._sway(removed)}."
            )
        new = study.items.filter(position__gte=len(self.members)).exists() and not round.spec.items
        if new or self.unreached:
            step = (
                "count once people have labelled some"
                if self.unreached
                else "count once the round takes them in"
            )
            yield f"The estimates are about {items:,} items. Those that were uploaded later {step}."
        given = {one.version for some in self.answers.values() for one in some}
        if not all(
            self.variable.offered(label, version) for label in self.outcomes.shown for version in given
        ):
            yield (
                "The labels on offer have changed. Each label's share rests on the answers that could give it, "
                "so the shares may not add up. Recode every earlier answer to mend that."
            )
        if self.variable.shown_if:
            yield "This question is not always shown. Its shares are of all items, and its mean of those rated."
        yield from self.groups.notes()
        if round.spec.sample and round.spec.sample.by_model and self.labeller:
            yield "A model's labels shaped this sample, so the figures of people alone have some of its help."
