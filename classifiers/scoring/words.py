"""Models' scores as sentences and tables."""

from collections.abc import Mapping
from typing import Any

from agreement.display.blocks import Column, TableBlock
from agreement.display.tables import flat_all
from agreement.display.words import counted, interval, written

Scores = Mapping[str, Any]
FIGURES = (
    Column("accuracy", "Accuracy", "share", ranged=True),
    Column("macro_f1", "Macro F1", ranged=True),
    Column("absolute_error", "Mean absolute error", ranged=True),
)


def comparison_in_words(found: Scores, first: str, second: str) -> str:
    gap = found["difference"]
    if gap["undefined"]:
        return f"The two cannot be compared yet. {gap['undefined']}"
    if found["measure"] == "accuracy":
        measure, style, ends = "accuracy", "share", interval(100 * gap["low"], 100 * gap["high"], "rough")
        difference = f"{written(100 * gap['value'], 'rough')} points ({ends})"
    else:
        measure, style, ends = "mean absolute error", "number", interval(gap["low"], gap["high"])
        difference = written(gap["value"]) + (f" ({ends})" if ends else "")
    own, other = (written(found[side]["value"], style) for side in ("first", "second"))
    verdict = (
        f"These items do not show whether “{first}” or “{second}” is better."
        if found["level"] == "unclear"
        else f"“{first}” is {found['level']} than “{second}”."
    )
    figures = f"{measure} is {own} against {other}, a difference of {difference}"
    return f"{verdict} On the same {counted(gap['n'], 'item')}, {figures}."


def alt_test_in_brief(model: Scores) -> str:
    return {True: "Passed", False: "Not passed", None: "Not possible"}[model["alt_test"]["passed"]]


def figures_in_brief(model: Scores) -> list[tuple[str, str, str]]:
    """For each: its title, its value and its interval."""
    found = [
        (one.title, written(own["value"], one.style), interval(own["low"], own["high"], one.style))
        for one in FIGURES
        if (own := model[one.key])["value"] is not None
    ]
    return [
        *found,
        ("Alternative annotator test", alt_test_in_brief(model), f"ε = {model['alt_test']['epsilon']:g}"),
    ]


def notes_on(model: Scores) -> list[str]:
    notes = []
    if unanswered := model["unanswered"]:
        own = model["accuracy_answered"]["value"]
        notes.append(
            f"It gave no answer to {unanswered:,} of {counted(model['items'], 'item')}. Those count as errors in "
            "accuracy and F1, and are left out of its other figures."
            + (f" Where it answered, its accuracy is {written(own, 'share')}." if own is not None else "")
        )
    if learned := model["learned"]:
        notes.append(f"Left out, since it learned from them: {counted(learned, 'item')}.")
    return notes


def overview_table(scores: Scores) -> TableBlock:
    models = scores["models"]
    figures = [one for one in FIGURES if any(model[one.key]["value"] is not None for model in models)]
    rows = [
        {
            **{key: model[key] for key in ("name", "items", "unanswered")},
            **flat_all({one.key: model[one.key] for one in figures}),
            **flat_all({side: model["krippendorff_alpha"][side] for side in ("model", "people")}),
            "alt_test": alt_test_in_brief(model),
        }
        for model in models
    ]
    columns = [
        Column("name", "Model", "text"),
        *figures,
        Column("model", "α with a person", ranged=True),
        Column("people", "α among people", ranged=True),
        Column("alt_test", "Alternative annotator test", "text"),
        Column("items", "Items", "count"),
        Column("unanswered", "No answer", "count"),
    ]
    gold = scores["gold"]
    note = f"With 95% intervals, against the gold of {counted(gold['items'], 'item')}"
    note += f", of which curators decided {gold['curated']:,}." if gold["curated"] else "."
    if gold["unsettled"]:
        note += f" Left out until a curator settles them: {counted(gold['unsettled'], 'item')}."
    return TableBlock("models", "Models against gold", columns, rows, note)


def label_table(model: Scores, names: Mapping[str, str]) -> TableBlock:
    titles = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    rows = [
        {"name": names.get(one["label"], one["label"]), "support": one["support"]}
        | flat_all({key: one[key] for key in titles})
        for one in model["labels"]
    ]
    figures = (Column(key, title, "short", ranged=True) for key, title in titles.items())
    columns = [Column("name", "Label", "text"), *figures, Column("support", "In gold", "count")]
    return TableBlock("labels", f"{model['name']} by label", columns, rows, "By label, with 95% intervals.")


def confusion_table(model: Scores, names: Mapping[str, str]) -> TableBlock:
    matrix = model["confusion"] or {"labels": [], "counts": []}
    labels = [names.get(label, label) for label in matrix["labels"]]
    titles = [*labels, *["No answer"] * any(row[-1] for row in matrix["counts"])]
    rows = [
        {"name": label, **{str(place): count for place, count in enumerate(counts)}}
        for label, counts in zip(labels, matrix["counts"], strict=True)
    ]
    columns = [
        Column("name", "Gold", "text"),
        *(Column(str(at), title, "count") for at, title in enumerate(titles)),
    ]
    note = "Confusion matrix: gold in the rows, the model’s labels in the columns."
    return TableBlock("confusion", f"Confusion matrix of {model['name']}", columns, rows, note)
