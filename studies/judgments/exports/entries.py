"""What annotation tools export has one form: who judged which item, their answers, and their spans."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from studies.judgments.columns import assign_roles
from studies.judgments.layout import Layout, Roles
from studies.judgments.long import read_long
from studies.judgments.reshaping import from_records
from studies.judgments.result import Judgments, Span


@dataclass
class Entry:
    where: str
    item: str
    annotator: str
    # What the file says about the item, such as its `text`.
    about: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    time: str = ""


def read_entries(name: str, format: str, entries: Iterable[Entry], layout: Layout) -> Judgments:
    """The label is the answer that the user names, or one with a usual name, or the first."""
    named = layout.columns
    records, places, spans = [], [], []
    asked: dict[str, str] = {}
    for entry in entries:
        record = {"item": entry.item, "annotator": entry.annotator} | (
            {"time": entry.time} if entry.time else {}
        )
        for question, answer in entry.answers.items():
            clashes = question in ("item", "annotator", "time") or question in entry.about
            record[asked.setdefault(question, f"{question} (answer)" if clashes else question)] = answer
        records.append(record | {key: value for key, value in entry.about.items() if key not in record})
        places.append(entry.where)
        spans.append(entry.spans)
    table = from_records(name, records, places)
    questions = list(asked.values())
    answers = from_records(name, [dict.fromkeys(questions, "")], [name])
    label = named.get("label") or assign_roles(answers, {}).get("label") or questions[:1]
    others = [question for question in questions if not label or question != table.find(label[0])]
    ours: Roles = {"item": ["item"], "annotator": ["annotator"], "question": []}
    ours |= {"label": label, "questions": others, "time": ["time"] if "time" in table.columns else []}
    # A tool stores the options that it offered, and a later judgment is a correction.
    exact = layout.with_roles(assign_roles(table, ours | named))
    exact = exact.otherwise(missing=[], label_separator="", decimal=".", repeats="last")
    result = read_long(table, exact, format, spans if any(spans) or layout.shape == "spans" else ())
    result.layout = layout.but(labels=result.layout.labels)
    return result
