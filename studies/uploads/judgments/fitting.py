"""Fitting a file to the imported round that it joins: its scale, its coder's name, its labels and its items."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from studies.errors import Refusal
from studies.items.selection import round_items
from studies.judgments import MAIN, Judgments, Layout
from studies.judgments.cells.reshaping import SET_MARK
from studies.judgments.cells.spellings import QUOTES, usual_spellings
from studies.judgments.cells.values import label_key
from studies.judgments.guesses.coders import pieces
from studies.kinds.adoption import is_unnamed
from studies.models import Round, Upload
from studies.uploads.items.importing import free_numbers
from studies.uploads.judgments.contributions import share_of, uploads_into
from studies.uploads.judgments.items import rename_ids
from studies.uploads.judgments.settings import OPTIONS

VERSION = re.compile(
    r"([ _.-]+(\(\d+\)|v\d+|final|corrected|revised|fixed|new|copy|kopie|neu|korrigiert))+$", re.IGNORECASE
)
LONGEST_NAME = 200
PLAIN_WORDS = {
    *("gold", "train", "training", "dev", "validation", "test", "data", "dataset", "corpus"),
    *("label", "labels", "judgments", "annotations", "ratings", "votes", "stance"),
    *("pilot", "round", "batch", "final", "coder", "rater", "annotator", "worker"),
}


def coder_named_by(file_name: str) -> str:
    """`Ann (1).csv` and `Ann_v2.csv` are Ann's."""
    stem = PurePath(file_name).stem
    return (VERSION.sub("", stem).strip() or file_name)[:LONGEST_NAME]


def coder_in(round: Round, file_name: str) -> str:
    """The name that a file suggests, as the round has it already."""
    name = coder_named_by(file_name)
    for upload in uploads_into(round):
        earlier = (upload.preview or {}).get("annotator")
        if earlier and coder_named_by(upload.name).casefold() == name.casefold():
            return earlier
    known = round.enrolments.values_list("participant__pseudonym", flat=True)
    return next((one for one in known if one.casefold() == name.casefold()), name)


def layout_in(round: Round, layout: Layout, file_name: str) -> Layout:
    """What is open is read as the round's other files were."""
    main = round.variables[0]
    if round.kind.reads == "labels":
        if layout.level not in (None, main.level):
            raise Refusal(f"The labels of “{round.slug}” are {main.level}, so this file's must be too.")
        layout = layout.but(level=main.level)
        first = (round.document["settings"].get("questions") or [{}])[0]
        if main.level != "nominal" and "options" in first:
            layout = layout.otherwise(labels=list(main.values))
    for upload in uploads_into(round):
        earlier = (upload.preview or {}).get("layout") or {}
        layout = layout.otherwise(**{key: earlier.get(key) for key in ("decimal", "label_separator")})
    return layout.otherwise(annotator=coder_in(round, file_name))


def fit_to_round(round: Round, judgments: Judgments, prefix: str) -> None:
    """Spell the file's labels as the round does, and give texts without ids the ids that they have there."""
    if judgments.design:
        raise Refusal("Only judgments can be added to a round, and this file holds tuples without any.")
    known = round.enrolments.values_list("participant__pseudonym", flat=True)
    if judgments.anonymous or any(map(is_unnamed, known)):
        raise Refusal(
            "Judgments that name no annotators cannot share a round with others, since one person might count "
            "twice. Import this file as a new round."
        )
    spelt = {label_key(label): label for label in _labels_of(round)}
    _fit_sets(round, judgments, spelt)
    single = [judgments.cells(name) for name in (MAIN, *judgments.questions) if name not in judgments.sets]
    for cells in (*single, judgments.layout.labels or []):
        usual = {cell: spelt.get(label_key(cell), cell) for cell in set(cells)}
        cells[:] = map(usual.__getitem__, cells)
    if judgments.mapping.get("text") and not judgments.mapping.get("item"):
        _match_texts(round, judgments)
    else:
        _match_ids(round, judgments, prefix)


def _fit_sets(round: Round, judgments: Judgments, spelt: dict[str, str]) -> None:
    """A coder may never have ticked two options, and a round may hold each set as one label."""
    names = {one["key"]: one["text"] for one in round.document["settings"].get("questions", ())}
    for place, variable in enumerate(round.variables):
        name = names.get(variable.key, variable.key) if place else MAIN
        if place and name not in judgments.questions:
            continue
        if variable.shape.traits.is_set:
            given = zip(judgments.cells(name), judgments.label_sets(name), strict=True)
            judgments.sets[name] = {
                cell: tuple(spelt.get(label_key(one), one) for one in labels)
                for cell, labels in dict(given).items()
                if labels is not None
            }
        elif any(SET_MARK in label for label in variable.values):
            judgments.sets.pop(name, None)


def new_labels(round: Round, judgments: Judgments) -> list[str]:
    known = set(_labels_of(round))
    return [label for label in judgments.labels_in() if label not in known] * bool(known)


def sole_annotator(judgments: Judgments) -> str:
    """The name given to whoever judged a file that names nobody. Empty for other files."""
    names = set(judgments.annotators)
    named = any(map(judgments.mapping.get, ("annotator", "annotators")))
    return names.pop() if len(names) == 1 and not named and not judgments.anonymous else ""


def may_name_a_coder(file_name: str, judgments: Judgments) -> bool:
    """A file that names nobody may be called after anybody. Another, after those whom it names."""
    words = {word for word in pieces(PurePath(file_name).stem) if not word.isdigit()} - PLAIN_WORDS
    if sole_annotator(judgments):
        return bool(words)
    names = (word for name in set(judgments.annotators) for word in pieces(name) if len(word) > 2)
    return not words.isdisjoint(names)


def _labels_of(round: Round) -> Iterable[str]:
    """The main question's come last, so that their spelling prevails."""
    for upload in uploads_into(round):
        needs = share_of(upload, round).settings
        for part in (*reversed(needs.get("questions", ())), needs):
            yield from (label for key in OPTIONS[:2] for label in part.get(key, ()))


def _match_ids(round: Round, judgments: Judgments, prefix: str) -> None:
    """A coder's program may have turned `007` into `7`."""
    known = [item["id"].removeprefix(prefix) for item in round_items(round)]
    sides = ["round"] * len(known) + ["file"] * len(judgments.item_ids)
    usual = usual_spellings(known + judgments.item_ids, sides, texts=False)
    rename_ids(judgments, {item: prefix + usual.get(item, item) for item in judgments.item_ids})


def same_file(round: Round, upload: Upload) -> str:
    """The name of an upload into the round that has the very same content, if there is one."""
    digest = upload.files["file"]["sha256"]
    return next((one.name for one in uploads_into(round) if one.files["file"].get("sha256") == digest), "")


def _match_texts(round: Round, judgments: Judgments) -> None:
    """Each coder may have sorted their copy in another way."""

    def wording(text: str, target: str) -> tuple[str, str]:
        return " ".join(text.translate(QUOTES).split()), label_key(target)

    known: dict[tuple[str, str], list[str]] = {}
    for item in round_items(round):
        known.setdefault(wording(item["text"], item.get("target", "")), []).append(item["id"])
    texts, targets = (judgments.item_columns.get(role, {}) for role in ("text", "target"))
    numbers, ids = map(str, free_numbers(round.study)), {}
    for key in judgments.item_ids:
        same = known.get(wording(texts.get(key, ""), targets.get(key, "")))
        ids[key] = same.pop(0) if same else next(numbers)
    rename_ids(judgments, ids)
