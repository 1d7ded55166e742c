"""The questions that a file's labels answer."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.text import slugify

from studies.errors import Refusal
from studies.judgments import Judgments
from studies.judgments.readers.notes import are_own_words, is_note
from studies.kinds.adoption import MOST_OPTIONS, labels_among
from studies.kinds.questions import MAX_SCALE_POINTS
from studies.tables.table import shorten

NUMBER = re.compile(r"[+-]?(\d{1,14}(\.\d*)?|\.\d+)([eE][+-]?0?\d)?", re.ASCII)

Form = dict[str, Any]
"""A question without its key and its wording."""


def as_numbers(labels: Iterable[str]) -> dict[str, float]:
    """Each label's number, or nothing unless all are numbers."""
    distinct = set(labels) - {""}
    if not all(map(NUMBER.fullmatch, distinct)):
        return {}
    return {label: int(number) if (number := float(label)).is_integer() else number for label in distinct}


def usual_level(labels: Iterable[str]) -> str:
    """Of ratings for which no level is chosen."""
    numbers = as_numbers(labels)
    return "ordinal" if _are_points(numbers.values()) else "interval" if numbers else "nominal"


def question_for(cells: list[str], level: str, offered: Sequence[str] = ()) -> tuple[Form, list[Any]]:
    """A question at this level, and the cells as its answers. `offered` are its labels from the lowest up."""
    if level == "nominal":
        return {"type": "choice", "options": labels_among(cells, offered)}, cells
    numbers = as_numbers(offered or cells)
    in_order = [numbers[label] for label in offered] if numbers else []
    if not numbers or (level == "ordinal" and in_order != sorted(in_order)):
        return _ordered_words(cells, level, offered), cells
    if level == "ratio" and min(numbers.values()) < 0:
        raise Refusal(f"A ratio scale has no negative values, but {min(numbers.values())} occurs.")
    form: Form = {"type": "number", "level": level}
    if level != "ratio" and _are_points(numbers.values()):
        form |= {"type": "scale", "min": min(numbers.values()), "max": max(numbers.values())}
    return form, [numbers.get(cell, "") for cell in cells]


def question_for_sets(judgments: Judgments, name: str, offered: Sequence[str] = ()) -> tuple[Form, list[Any]]:
    """A question with several answers, and the file's sets in the order of its options."""
    used = judgments.labels_in(name)
    if not offered and name in judgments.rules and set(used) <= set(judgments.rules[name].options):
        offered = judgments.rules[name].options
    options, given = labels_among(used, offered), judgments.label_sets(name)
    ordered = {one: "" if one is None else sorted(one, key=options.index) for one in set(given)}
    form = {"type": "multiple", "options": options, "min": int(() not in ordered)}
    return form, list(map(ordered.__getitem__, given))


def with_further_questions(
    judgments: Judgments, key: str, answers: Sequence[Any], level: str = "nominal"
) -> tuple[list[Form], list[dict[str, Any]]]:
    """The file's further questions, and the values: each answer under `key`, with those to the further questions.

    The level holds for those that are answered with numbers.
    """
    if not judgments.questions and not judgments.sets:
        shared = {answer: {key: answer} for answer in set(answers)}
        return [], list(map(shared.__getitem__, answers))
    questions: list[Form] = []
    values, taken = [{key: answer} for answer in answers], {key}
    for number, (name, cells) in enumerate(judgments.questions.items(), 2):
        own = slugify(name)[:40] or f"question-{number}"
        while own in taken:
            own += f"-{number}"
        taken.add(own)
        if name in judgments.sets:
            form, given = question_for_sets(judgments, name)
        elif level != "nominal" and as_numbers(cells):
            form, given = question_for(cells, level)
        elif _is_free_text(name, cells):
            form, given = {"type": "text", "max_length": 20_000}, cells
        else:
            form, given = question_for(cells, "nominal")
        questions.append({"key": own, "text": name[:1000], "required": False, **form})
        for value, cell in zip(values, given, strict=True):
            if cell != "":
                value[own] = cell
    return questions, values


def _is_free_text(name: str, cells: list[str]) -> bool:
    """As options, people's own words would stand in the round's settings, its reports and every release."""
    too_many = len(set(cells)) > MOST_OPTIONS or max(map(len, cells)) > 200
    return too_many or is_note(name) or are_own_words(cells)


def _are_points(numbers: Iterable[float]) -> bool:
    points = list(numbers)
    whole = bool(points) and all(type(point) is int for point in points)
    return whole and 0 < max(points) - min(points) < MAX_SCALE_POINTS


def _ordered_words(cells: list[str], level: str, offered: Sequence[str]) -> Form:
    if not offered:
        word = next(cell for cell in cells if cell and not NUMBER.fullmatch(cell))
        raise Refusal(
            f"The file has the label '{shorten(word)}'. At the {level} level, labels must be numbers, or be "
            "listed from the lowest up. If it means no answer, add it to the values that do."
        )
    if level == "ratio":
        raise Refusal("At the ratio level, labels must be numbers. Choose ordinal or interval.")
    options = labels_among(cells, offered)
    return {"type": "choice", "options": options, "ordered": True, "equidistant": level == "interval"}
