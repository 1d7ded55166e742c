"""The assertions of a round as its review sees them: what was written, what was decided, and what is alike."""

import re
from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from operator import attrgetter

from django.db.models import F, QuerySet

from studies.errors import Missing
from studies.kinds import Shape
from studies.models import Round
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
    by_topic = defaultdict(list)
    for assertion in with_decisions(round, written_assertions(round)).values():
        by_topic[assertion.topic].append(assertion)
    listed: list[Assertion] = []
    for _, assertions in sorted(by_topic.items()):
        first = listed[-1].group + 1 if listed else 1
        groups = _groups([assertion.original for assertion in assertions])
        for assertion, group in zip(assertions, groups, strict=True):
            assertion.group = first + group
        listed += sorted(assertions, key=attrgetter("group"))
    return listed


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


def _groups(texts: list[str]) -> list[int]:
    """Case and punctuation make no difference. A negation does, however few letters it takes."""
    words = [re.findall(r"\w+", re.sub(r"n['\u2019]t\b", " not", text.casefold())) for text in texts]
    vocabulary = {word for sentence in words for word in sentence}
    by_negations = defaultdict(list)
    for index, sentence in enumerate(words):
        by_negations[sum(_negates(word, vocabulary) for word in sentence)].append(index)
    keys = {}
    for negations, indices in by_negations.items():
        groups = group_near_duplicates([" ".join(words[i]) or texts[i] for i in indices], SIMILARITY)
        keys |= {index: (negations, group) for index, group in zip(indices, groups, strict=True)}
    numbers: dict[tuple[int, int], int] = {}
    return [numbers.setdefault(keys[index], len(numbers)) for index in range(len(texts))]


def _negates(word: str, vocabulary: set[str]) -> bool:
    """“Unsafe” does only where somebody wrote “safe”, which spares “union” and “inside” a dictionary."""
    prefixed = PREFIXED.fullmatch(word)
    return bool(NEGATION.fullmatch(word) or (prefixed and prefixed[1] in vocabulary))
