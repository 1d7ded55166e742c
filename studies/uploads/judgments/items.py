"""The items that a file of judgments is about: those that the study has, and those that come with the file."""

from dataclasses import dataclass, field
from itertools import count

from studies.errors import Refusal
from studies.items.files import MAX_ID_LENGTH, MAX_TEXT_LENGTH, ItemFile
from studies.items.ids import are_texts
from studies.items.importing import Columns, known_texts
from studies.items.texts import HOW_TO_GIVE, Texts, split_texts
from studies.judgments import Judgments
from studies.models import Upload
from studies.schema.arrangement import SOURCE_COLUMN
from studies.tables import shorten
from studies.uploads.items.duplicates import find_repeats

ITEM_FIELDS = ("text", "text2", "target", "topic", "parent")


@dataclass
class NewItems:
    fields: Columns
    further: Columns
    texts: Texts
    """For items that the study has as ids alone."""
    warnings: list[str] = field(default_factory=list)


def rename_ids(judgments: Judgments, new: dict[str, str]) -> None:
    for ids in (judgments.item_ids, judgments.items, judgments.best, judgments.worst):
        ids[:] = map(new.__getitem__, ids)
    for tuples in (judgments.tuples, judgments.design):
        tuples[:] = (tuple(map(new.__getitem__, items)) for items in tuples)
    for said in judgments.models.values():
        said |= {name: {new[item]: one for item, one in labels.items()} for name, labels in said.items()}
    for name, cells in judgments.item_columns.items():
        judgments.item_columns[name] = {new[item]: cell for item, cell in cells.items() if item in new}


def find_new_items(upload: Upload, judgments: Judgments, prefix: str) -> NewItems:
    """A text comes from the study, or else from the file of items, or else from the judgments' own file."""
    columns = {name: dict(cells) for name, cells in judgments.item_columns.items()}
    order, warnings = judgments.ordered_ids(), []
    if "items" in upload.files:
        file = ItemFile.read(*upload.file("items"), numbers=count(1))
        ids = [prefix + key for key in file.ids]
        if set(ids).isdisjoint(order):
            raise Refusal(f"{file.table.name} has none of the judged items, such as “{shorten(order[0])}”.")
        _require_same(judgments, columns.get("text", {}), dict(zip(ids, file.fields["text"], strict=True)))
        for name, cells in (file.further | file.fields).items():
            if name != "key":
                columns.setdefault(name, {}).update(pair for pair in zip(ids, cells, strict=True) if pair[1])
        order, warnings = list(dict.fromkeys(ids + order)), file.warnings
    texts, in_study = columns.setdefault("text", {}), known_texts(upload.study, order)
    known = {key: text for key, text in in_study.items() if text}
    _require_same(judgments, texts, known)
    _check_quotes(judgments, texts | known)
    keys = [key for key in order if key not in known and (key not in in_study or texts.get(key, "").strip())]
    if bare := {key: key.removeprefix(prefix) for key in keys if not texts.get(key, "").strip()}:
        spelled_out = are_texts(bare.values(), terms=judgments.shape == "bws")
        texts |= bare if spelled_out else dict.fromkeys(bare, "")
        which = f"{len(bare):,}, such as “{shorten(next(iter(bare)))}”"
        warnings.append(
            f"Items with no text, which take their id as their text: {which}."
            if spelled_out
            else f"Items with no text, from which no model can learn: {which}. {HOW_TO_GIVE}"
        )
    for key in keys:
        if len(key) > MAX_ID_LENGTH or len(texts[key]) > MAX_TEXT_LENGTH:
            raise Refusal(
                f"The item “{shorten(key)}” is too long: an id may have {MAX_ID_LENGTH} characters, and a text "
                f"{MAX_TEXT_LENGTH:,}."
            )
    if parents := columns.get("parent"):
        columns["parent"] = {
            key: parent.strip() and prefix + parent.strip() for key, parent in parents.items()
        }
    # A column of this name would pass the items off as the output of a round.
    if SOURCE_COLUMN in columns:
        columns[f"{SOURCE_COLUMN} (imported)"] = columns.pop(SOURCE_COLUMN)
    filled = {name: [cells.get(key, "") for key in keys] for name, cells in columns.items()}
    fields = {name: filled.pop(name) for name in ITEM_FIELDS if name in filled}
    fields["key"], given = keys, [key in in_study for key in keys]
    new = split_texts(fields, filled, [not old for old in given])
    warnings += find_repeats(upload.study, new.fields).warnings(left_out=False)
    return NewItems(new.fields, new.further, split_texts(fields, filled, given), warnings)


def _require_same(judgments: Judgments, judged: dict[str, str], others: dict[str, str]) -> None:
    """Equal ids must not attach judgments to another text. Offsets need the very same characters."""
    for key, text in judged.items():
        other = others.get(key, text)
        if text and other != text and (judgments.spans or other.split() != text.split()):
            raise Refusal(
                f"The item “{shorten(key)}” reads “{shorten(text)}” in {judgments.name}, but that id stands for "
                f"“{shorten(other)}” already. If these are other items, give their ids a prefix."
            )


def _check_quotes(judgments: Judgments, texts: dict[str, str]) -> None:
    """A file that has spans but no texts, such as Standpoint's own answers, meets its texts only here."""
    for key, spans in zip(judgments.items, judgments.spans, strict=False):
        text = texts.get(key, "")
        if spans and not text:
            raise Refusal(f"The item “{shorten(key)}” has spans but no text. Add a file of items.")
        for span in spans:
            if not 0 <= span.start < span.end <= len(text) or text[span.start : span.end] != span.quote:
                raise Refusal(
                    f"In the item “{shorten(key)}”, the span from {span.start} to {span.end} should read "
                    f"“{shorten(span.quote)}”, but the text has “{shorten(text[span.start : span.end])}” there."
                )
