"""From the fields of an upload's form to its choices."""

import re
from typing import Any

from django.http import QueryDict

from studies.documents.reading import validated
from studies.judgments import Layout
from studies.models import Upload
from studies.uploads.choices import FRAMING, Choices
from studies.uploads.judgments.fitting import coder_named_by
from studies.uploads.layout_form import LayoutForm

Json = dict[str, Any]


def typed_choices(upload: Upload, form: QueryDict, first_column: int, saved: Layout | None = None) -> Json:
    """The form shows what was recognised. Only what differs from that is a choice."""
    preview, content = upload.preview or {}, form.get("content", "")
    kept = Choices.model_validate(upload.choices).model_dump(mode="json")
    if not content:
        return kept
    if content != preview.get("content"):
        place = {key: kept["layout"][key] for key in FRAMING if key != "sheets"}
        return {"content": content, "layout": place}
    choices = kept | _reading(kept, LayoutForm(upload, form, first_column))
    choices |= _of_items(preview, form) if content == "items" else _of_round(choices, form)
    if saved:
        coder = {"annotator": choices["layout"]["annotator"]}
        choices |= {"layout": coder | saved.decided(), "columns": {}, "kind": None}
    choices |= _pressed(upload, choices, form.get("answer", ""))
    same = validated(Choices, choices) == Choices.model_validate(kept)
    return choices if same else choices | {"content": content}


def _reading(kept: Json, form: LayoutForm) -> Json:
    changes, chosen = form.changed_layout(), kept["layout"]["columns"] | kept["columns"]
    layout, columns = kept["layout"] | changes, form.changed_columns(chosen)
    if "level" in changes:
        return {"layout": layout | {"columns": columns}, "columns": {}, "kind": None}
    if columns == chosen:
        return {"layout": layout}
    if form.content == "items":
        return {"layout": layout, "columns": columns}
    return {"layout": layout | {"columns": columns}, "columns": {}}


def _of_items(preview: Json, form: QueryDict) -> Json:
    usual = "skip" if preview["counts"].get("skipped") else "keep"
    repeated = form.get("repeated_texts", usual)
    return {"prepare": _preparation(form)} | ({"repeated_texts": repeated} if repeated != usual else {})


def _of_round(choices: Json, form: QueryDict) -> Json:
    typed = {"add_to": form.get("add_to") or None, "pseudonyms": form.get("pseudonyms") or None}
    typed["id_prefix"] = form.get("id_prefix", "")
    if typed["add_to"] or choices["add_to"]:
        return typed | {"kind": None, "round": None, "title": "", "settings": {}}
    shown = {"kind": form.get("kind") or None, "round": form.get("round", "").strip() or None}
    changed = {name: value for name, value in shown.items() if value != (form.get(f"initial-{name}") or None)}
    if "kind" in changed:
        # A target or a level that was chosen for another kind goes with that kind.
        return typed | changed | {"settings": {}, "layout": choices["layout"] | {"level": None}}
    target = form.get("target", "").strip()
    return typed | changed | {"settings": {"target": target} if target else {}}


def _pressed(upload: Upload, choices: Json, answer: str) -> Json:
    """A button that settles something at once: one of a question's readings, or a suggestion."""
    preview, layout = upload.preview or {}, choices["layout"]
    readings = {str(number): one["layout"] for number, one in enumerate(preview.get("readings", ()))}
    answers: dict[str, Json] = {
        "ordinal": {"layout": layout | {"level": "ordinal"}, "kind": None, "settings": {}},
        "coder": {"layout": layout | {"annotator": coder_named_by(upload.name)}},
        "no-header": {"layout": layout | {"header": 0}, "columns": {}},
        "skip-empty": {"empty_texts": "skip"},
        "afresh": {"layout": {}, "columns": {}, "kind": None, "empty_texts": None},
    }
    return {"layout": readings[answer]} if answer in readings else answers.get(answer, {})


def _preparation(form: QueryDict) -> dict[str, Any]:
    def listed(name: str) -> list[str]:
        return [word.strip() for word in re.split(r"[,\n]|\s(?=#)", form.get(name, "")) if word.strip()]

    def typed(name: str) -> str | None:
        return form.get(name, "").strip() or None

    keywords = {"keep": listed("keep"), "drop": listed("drop")}
    length = {"min": typed("min"), "max": typed("max"), "outliers": typed("outliers")}
    strata = list(filter(None, form.getlist("by")))
    sample = {
        "size": typed("size"),
        "by": strata,
        "allocation": typed("allocation"),
        "seed": typed("seed"),
    }
    return {
        "keywords": keywords if any(keywords.values()) else None,
        "strip_hashtags": listed("strip_hashtags"),
        **{name: typed(name) for name in ("replace_links", "replace_users", "spell_emoji")},
        "length": length if any(length.values()) else None,
        "near_duplicates": typed("near") and {"keep": typed("near"), "similarity": typed("similarity")},
        "sample": sample if sample["size"] else None,
    }
