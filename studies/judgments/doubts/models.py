"""Annotators who are models. Their labels are kept apart, and count as nobody's judgments."""

import re
from collections.abc import Iterable

from studies.errors import Refusal
from studies.judgments.cells.reshaping import pick
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.judgments.result import MAIN, Judgments
from studies.tables import Table, listing

FAMILIES = (
    "(chat|open ?ai ?)?gpt(o|turbo|mini|oss)?|openai|anthropic|llms?|o?llama|gemini|mi[sx]tral|ministral|qwen|deepseek|"
    "grok|olmo|smol ?lm|flan|(xlm ?)?roberta|deberta|distilbert|bertweet|setfit|fast ?text|svm|zero ?shot|"
    "model|classifier|auto(matic)?"
)
ALSO_PEOPLE = "claude|gemma|bert|bard|phi|kimi|falcon|opus|sonnet|haiku|nova"
EDITIONS = r"\d+|v|opus|sonnet|haiku|base|large|mini|pro|instruct|chat"
A_MODEL = re.compile(rf"\b({FAMILIES})\b|\b({ALSO_PEOPLE}) ({EDITIONS})\b|^o [134] (mini|pro|preview)\b|^ai$")
PERHAPS_A_MODEL = re.compile(rf"{ALSO_PEOPLE}|o [134]")
DRAWN_BY_LOT = re.compile(r"p-\w{8}(\w{4})?|A(?=.*\d)[0-9A-Z]{9,20}|(?=.*\d)[0-9A-Za-z]{20,}|.+@.+\..+")
"""Pseudonyms, platforms' ids and addresses can hold any letters."""
WORDS = re.compile(r"[^\W\d_]+|\d+")
MODEL_LABELLED = "model-labelled"
ADVICE = "Upload it as predictions, under a round's Model labels, or give it to `standpoint estimate`."
LISTS = ("annotators", "items", "labels", "spans", "tuples", "best", "worst", "times")


def is_model_name(name: str) -> bool:
    """Whether it is plainly a model's. `Claude` is not, and `claude-3-opus` is."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return not DRAWN_BY_LOT.fullmatch(name) and any(A_MODEL.search(_words(one)) for one in {name, parted})


def suspected(names: Iterable[str], chosen: Layout) -> list[str]:
    """Those that are models, or will be asked about."""
    return list(filter(is_model_name if chosen.models is None else chosen.models.__contains__, names))


def set_models_apart(result: Judgments, chosen: Layout) -> None:
    """Move the rows of the layout's models to `result.models`. Where that is open, ask about likely ones."""
    if result.models:
        return
    names = list(dict.fromkeys(result.annotators))
    models = suspected(names, chosen)
    result.layout = result.layout.but(models=chosen.models)
    if chosen.models is None:
        _ask(result, names, models)
        return
    if absent := [name for name in chosen.models if name not in names]:
        result.warnings.append(f"Named as models, but not among the annotators: {listing(absent)}.")
    if models == names != []:
        raise Refusal(f"{result.name} holds only models' labels. {ADVICE}")
    if models:
        _move(result, models)


def refuse_model_labelled(tables: Iterable[Table]) -> None:
    """Whatever Standpoint writes of a model's labels has this mark."""
    for table in tables:
        if "source" in table.columns and MODEL_LABELLED in table.distinct("source"):
            raise Refusal(
                f"{table.name} is marked as model-labelled, so it holds no people's judgments. {ADVICE}"
            )


def _words(name: str) -> str:
    return " ".join(WORDS.findall(name.casefold()))


def _ask(result: Judgments, names: list[str], models: list[str]) -> None:
    """Models may well be compared with each other."""
    perhaps = [name for name in names if PERHAPS_A_MODEL.fullmatch(_words(name))]
    if not models:
        if perhaps:
            result.warnings.append(
                f"Counted as people: {listing(perhaps)}. If that is a model's name, list it among the models."
            )
        return
    if len(models) == len(names):
        result.warnings.append("All annotators are named like models, so the figures say nothing of people.")
        return
    fate = "kept as model-labelled" if result.shape == "labels" else "left out"
    answers = [
        reading(
            f"{listing(some, 5)} {'are models' if some[1:] else 'is a model'}, whose labels are {fate}",
            models=some,
        )
        for some in (models, [*models, *perhaps])
        if len(some) < len(names)
    ]
    raise Unclear(
        f"{result.name}: {listing(models, 5)} {'are' if models[1:] else 'is'} named like a model. A model's labels "
        "must not count as a person's.",
        [*answers, reading("All annotators are people", models=[])],
    )


def _move(result: Judgments, models: list[str]) -> None:
    result.models = {name: {} for name in models}
    for question in (MAIN, *result.questions) if result.shape == "labels" else ():
        members = result.sets.get(question)
        for name, item, cell in zip(result.annotators, result.items, result.cells(question), strict=True):
            if cell and name in result.models:
                label = cell if members is None else list(members.get(cell, (cell,)))
                result.models[name].setdefault(question, {})[item] = label
    kept = [row for row, name in enumerate(result.annotators) if name not in result.models]
    for field in LISTS:
        setattr(result, field, pick(getattr(result, field), kept))
    result.questions = {name: pick(cells, kept) for name, cells in result.questions.items()}
    result.not_offered = {name: pick(cells, kept) for name, cells in result.not_offered.items()}
