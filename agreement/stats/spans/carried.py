"""Agreement on a question that each span carries, such as whether it is explicit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from agreement.stats.judgments import CodedJudgments, Column, Question, encode_judgments
from agreement.stats.labels.report import summarize
from agreement.stats.results import SpanQuestionFigures, Summary
from agreement.stats.spans.answers import Spans


class Marked(NamedTuple):
    start: int
    end: int
    annotator: str
    answer: str


def carried_question(
    items: Column, annotators: Column, spans: Spans, given: CodedJudgments, seed: int
) -> SpanQuestionFigures | None:
    """The unit is a passage: spans on one target of one item that overlap.

    Whoever did not mark a passage was not asked about it. None if no span has an answer.
    `given` is what `encode_rows` made of the items and annotators.
    """
    if not any(span.get("answer") for own in spans for span in own):
        return None
    marked: dict[tuple[str, str], list[Marked]] = defaultdict(list)
    for row in given.standing().value.tolist():
        for span in spans[row]:
            if answer := span.get("answer"):
                marked[items[row], span["target"]].append(
                    Marked(span["start"], span["end"], annotators[row], answer)
                )
    by_target: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for number, ((_, target), own) in enumerate(sorted(marked.items(), key=itemgetter(0))):
        for place, passage in enumerate(_passages(own)):
            by_target[target] += [(f"{number} {place}", *said) for said in sorted(passage.items())]
    if not by_target:
        return None
    every = [row for rows in by_target.values() for row in rows]
    return {
        **_summary(every, seed),
        "targets": {key: _summary(rows, seed) for key, rows in by_target.items()},
    }


def _passages(marked: Sequence[Marked]) -> Iterator[Mapping[str, str]]:
    """Each with its answers by annotator. Of one person's spans in a passage, the longest speaks."""
    passages: list[list[Marked]] = []
    end = 0
    for one in sorted(marked):
        if one.start >= end:
            passages.append([])
        passages[-1].append(one)
        end = max(end, one.end)
    for passage in passages:
        yield {one.annotator: one.answer for one in sorted(passage, key=lambda one: one.end - one.start)}


def _summary(rows: Sequence[tuple[Any, ...]], seed: int) -> Summary:
    passages, annotators, answers = map(list, zip(*rows, strict=True))
    return summarize(encode_judgments(passages, annotators, answers, Question("answer")), seed)
