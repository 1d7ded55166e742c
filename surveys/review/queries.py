"""The assertions of a round as its review sees them: what was written, what was decided, and what is alike."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from studies.db.garbage import collector_paused
from studies.errors import Missing
from studies.items.selection import round_items
from studies.jobs import start_job
from studies.models import Job, Round, Study
from studies.notices import Notice
from studies.observations import counted_answers, observations
from studies.preparation.near_duplicates import group_near_duplicates
from surveys.models import Decision, Standing
from surveys.review.negation import negations_in, words_of
from surveys.signals import listing_assertions

SIMILARITY = 0.8
PARAPHRASING = "find_paraphrases"
"""The task whose result has `pairs` of the ids of assertions that seem to mean the same."""
GROUPING = "group_assertions"
GROUPED_AT_ONCE = 2000
"""More assertions are compared by that task, since no page may take so long."""


@dataclass
class Assertion:
    id: str
    """Follows from the wording, so a decision outlasts a correction of the author's other assertions."""
    assignment: int
    participant: str
    topic: str
    original: str
    text: str
    pasted: bool = False
    simulated: bool = False
    state: str = Standing.WAITING
    into: "Assertion | None" = None
    item: str = ""
    group: int = 0

    @property
    def frozen(self) -> bool:
        return self.state == Standing.ACCEPTED and bool(self.item)


@collector_paused()
def list_assertions(round: Round) -> list[Assertion]:
    """By topic, with near-duplicates next to each other under one `group` number."""
    assertions = with_decisions(round, written_assertions(round))
    listing_assertions.send(Round, round=round, assertions=assertions)
    firsts = (find_groups if len(assertions) <= GROUPED_AT_ONCE else _groups_by_job)(round, assertions)
    numbers: dict[str, int] = {}
    listed = sorted(assertions.values(), key=attrgetter("topic"))
    for one in listed:
        one.group = numbers.setdefault(firsts.get(one.id, one.id), len(numbers) + 1)
    return sorted(listed, key=attrgetter("group"))


def find_groups(round: Round, assertions: dict[str, Assertion]) -> dict[str, str]:
    firsts, paraphrases = dict[str, str](), _pairs(round, PARAPHRASING)
    for comparable in comparable_sets(assertions.values()):
        firsts |= first_of_group(comparable, paraphrases)
    return firsts


def _groups_by_job(round: Round, assertions: dict[str, Assertion]) -> dict[str, str]:
    """As the last job found them. Another starts if there are other assertions or paraphrases by now."""
    paraphrased = done_jobs(round, PARAPHRASING).values_list("pk", flat=True).first()
    digest = sha256(f"{paraphrased} {' '.join(assertions)}".encode()).hexdigest()
    last = round.jobs.filter(task=GROUPING).defer("result").first()
    if last is None or not (last.pending or last.arguments["assertions"] == digest):
        start_job(GROUPING, round.study, round, assertions=digest)
    return _pairs(round, GROUPING)


def done_jobs(round: Round, task: str) -> QuerySet[Job]:
    return round.jobs.filter(task=task, state=Job.State.DONE)


def _pairs(round: Round, task: str) -> dict[str, str]:
    done = done_jobs(round, task).first()
    return dict(done.result["pairs"]) if done and done.result else {}


def comparable_sets(assertions: Iterable[Assertion]) -> list[list[Assertion]]:
    """Only those with one topic and equally many negations can be alike, however few letters a negation takes."""
    worded = [(one, words_of(one.original)) for one in assertions]
    vocabularies, sets = defaultdict[str, set[str]](set), defaultdict(list)
    for one, words in worded:
        vocabularies[one.topic].update(words)
    for one, words in worded:
        sets[one.topic, sum(negations_in(word, vocabularies[one.topic]) for word in words)].append(one)
    return list(sets.values())


def written_assertions(round: Round) -> dict[str, Assertion]:
    """By id, what stands of everyone who is not excluded. A late answer is as good as any here."""
    if not round.kind.shape.traits.is_free_text:
        raise Missing(f"The round “{round.slug}” collects no texts, so it has nothing to review.")
    asked = round.variables[0].key
    topics = {item["id"]: item.get("topic", "") for item in round_items(round)}
    simulated = set(round.study.participants.filter(simulated=True).values_list("pseudonym", flat=True))
    written = {}
    for assignment, answer in groupby(observations(round, surplus=True), attrgetter("assignment")):
        rows = list(answer)
        pasted = {row.value for row in rows if row.question == "pasted"}
        for number, row in enumerate((row for row in rows if row.question == asked), 1):
            key = f"{assignment}-{sha256(row.value.encode()).hexdigest()[:10]}"
            written[key] = Assertion(
                key,
                assignment,
                row.annotator,
                topics.get(row.item, ""),
                original=row.value,
                text=row.value,
                pasted=str(number) in pasted,
                simulated=row.annotator in simulated,
            )
    return written


def decisions_of(round: Round) -> QuerySet[Decision]:
    return Decision.objects.filter(assignment__enrolment__round=round).order_by("id")


def with_decisions(round: Round, written: dict[str, Assertion]) -> dict[str, Assertion]:
    """Apply the review. What has become an item stays listed, whatever has since become of its answer."""
    by_decision, merged = {}, []
    author = ("assignment", "assignment__enrolment__participant__pseudonym", "topic", "original")
    rows = decisions_of(round).values_list("pk", "key", "state", "into", "item", *author, "text")
    for pk, key, state, into, item, *wording in rows:
        if key not in written and state == Standing.ACCEPTED and item:
            written[key] = Assertion(key, *wording)
        if assertion := written.get(key):
            assertion.text, assertion.state, assertion.item = wording[-1], state, item
            by_decision[pk] = assertion
            if state == Standing.MERGED:
                merged.append((assertion, into or 0))
    for assertion, kept in merged:
        if kept in by_decision and by_decision[kept].state == Standing.ACCEPTED:
            assertion.into = by_decision[kept]
        elif not assertion.item:
            assertion.state = Standing.WAITING
    return written


def first_of_group(assertions: list[Assertion], paraphrases: dict[str, str]) -> dict[str, str]:
    """For each id, one that its group shares. A paraphrase brings along whatever is worded like it."""
    texts = [" ".join(words_of(one.original)) or one.original for one in assertions]
    ids = [one.id for one in assertions]
    group_of = dict(zip(ids, group_near_duplicates(texts, SIMILARITY), strict=True))
    first: dict[int, str] = {}
    for key, group in group_of.items():
        if group not in first:
            first[group] = first.get(group_of.get(paraphrases.get(key, ""), -1), key)
    return {key: first[group] for key, group in group_of.items()}


def imports_of(round: Round) -> QuerySet[Job]:
    return round.study.jobs.filter(task="import_items", arguments__name=f"{round.slug}.jsonl")


def item_keys(round: Round) -> set[str]:
    """The study's item ids that are named after this round."""
    round.study.refresh_from_db(fields=["item_count"])
    return set(round.study.items.filter(key__startswith=f"{round.slug}-").values_list("key", flat=True))


def notices_of_reviews(study: Study, **signal: Any) -> list[Notice]:
    """Rounds with an answer on which nothing has been decided. Counting assertions would mean reading them all."""
    decided = Decision.objects.exclude(state=Standing.WAITING).values("assignment")
    return [
        Notice("Assertions are waiting for review.", round, "review")
        for round in study.rounds.all()
        if round.kind.shape.traits.is_free_text
        and counted_answers(round).exclude(assignment__in=decided).exists()
    ]
