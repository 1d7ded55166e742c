"""The assertions of a round as its review sees them: what was written, what was decided, and what is alike."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from operator import attrgetter

from django.db.models import F, QuerySet
from django.dispatch import Signal

from studies.errors import Missing
from studies.kinds import Shape
from studies.models import Job, Round
from studies.near_duplicates import group_near_duplicates
from studies.observations import observations
from studies.selection import round_items
from surveys.models import Decision, Standing

SIMILARITY = 0.8
NEGATION = re.compile(
    r"no|not|non|none|never|neither|nobody|nothing|nowhere|without|cannot|cant|wont"
    r"|(do|does|did|is|are|was|were|has|have|should|would|could|must)nt"
    r"|nichts?|nie|niemals|niemand|nirgends|weder|ohne|kein(e[mnrs]?)?"
)
PREFIXED = re.compile(r"(?:un|in|im|il|ir|dis|non|anti)(\w{4,})")
PARAPHRASING = "find_paraphrases"
"""The task whose result has `pairs` of the ids of assertions that seem to mean the same."""

listing = Signal()
"""Sent with a `round` and its `assertions` by id, for an app that can start that task."""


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


def list_assertions(round: Round) -> list[Assertion]:
    """By topic, with near-duplicates next to each other under one `group` number."""
    assertions = with_decisions(round, written_assertions(round))
    listing.send(Round, round=round, assertions=assertions)
    done = round.jobs.filter(task=PARAPHRASING, state=Job.State.DONE).first()
    paraphrases = dict(done.result["pairs"]) if done and done.result else {}
    firsts: dict[str, str] = {}
    for comparable in comparable_sets(assertions.values()):
        firsts |= first_of_group(comparable, paraphrases)
    numbers: dict[str, int] = {}
    listed = sorted(assertions.values(), key=attrgetter("topic"))
    for one in listed:
        one.group = numbers.setdefault(firsts[one.id], len(numbers) + 1)
    return sorted(listed, key=attrgetter("group"))


def comparable_sets(assertions: Iterable[Assertion]) -> list[list[Assertion]]:
    """Only those with one topic and equally many negations can be alike, however few letters a negation takes."""
    worded = [(one, _words(one.original)) for one in assertions]
    vocabularies, sets = defaultdict[str, set[str]](set), defaultdict(list)
    for one, words in worded:
        vocabularies[one.topic].update(words)
    for one, words in worded:
        sets[one.topic, sum(_negates(word, vocabularies[one.topic]) for word in words)].append(one)
    return list(sets.values())


def written_assertions(round: Round) -> dict[str, Assertion]:
    """By id, what stands of everyone who is not excluded. A late answer is as good as any here."""
    if round.kind.shape != Shape.TEXTS:
        raise Missing(f"The round “{round.slug}” collects no texts, so it has nothing to review.")
    asked = round.kind.variables(round.spec.settings)[0].key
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
    for one in decisions_of(round).annotate(author=F("assignment__enrolment__participant__pseudonym")):
        if one.frozen and one.key not in written:
            written[one.key] = Assertion(
                one.key, one.assignment_id, one.author, one.topic, one.original, one.text
            )
        if assertion := written.get(one.key):
            assertion.text, assertion.state, assertion.item = one.text, one.state, one.item
            by_decision[one.pk] = assertion
            if one.state == Standing.MERGED:
                merged.append((assertion, one.into_id or 0))
    for assertion, kept in merged:
        if kept in by_decision and by_decision[kept].state == Standing.ACCEPTED:
            assertion.into = by_decision[kept]
        elif not assertion.item:
            assertion.state = Standing.WAITING
    return written


def first_of_group(assertions: list[Assertion], paraphrases: dict[str, str]) -> dict[str, str]:
    """For each id, one that its group shares. A paraphrase brings along whatever is worded like it."""
    texts = [" ".join(_words(one.original)) or one.original for one in assertions]
    ids = [one.id for one in assertions]
    group_of = dict(zip(ids, group_near_duplicates(texts, SIMILARITY), strict=True))
    first: dict[int, str] = {}
    for key, group in group_of.items():
        if group not in first:
            first[group] = first.get(group_of.get(paraphrases.get(key, ""), -1), key)
    return {key: first[group] for key, group in group_of.items()}


def _words(text: str) -> list[str]:
    """Case and punctuation make no difference."""
    return re.findall(r"\w+", re.sub(r"n['\u2019]t\b", " not", text.casefold()))


def _negates(word: str, vocabulary: set[str]) -> bool:
    """“Unsafe” does only where somebody wrote “safe”, which spares “union” and “inside” a dictionary."""
    prefixed = PREFIXED.fullmatch(word)
    return bool(NEGATION.fullmatch(word) or (prefixed and prefixed[1] in vocabulary))
