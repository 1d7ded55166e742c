"""From the fields of an upload's form to its choices."""

import re
from typing import Any

from django.http import QueryDict

from studies.documents.reading import validated
from studies.models import Upload
from studies.uploads.choices import Choices


def typed_choices(upload: Upload, form: QueryDict) -> dict[str, Any]:
    """The form shows what was recognised. Only what differs from that is a choice."""
    preview, kept, content = upload.preview or {}, upload.choices, form.get("content", "")
    if not content:
        return kept
    if content != preview.get("content"):
        return {"content": content}
    typed = {role: list(filter(None, form.getlist(f"column-{role}"))) for role in form.getlist("role")}
    changed = {role: names for role, names in typed.items() if names != preview["mapping"].get(role, [])}
    taken = {name for names in changed.values() for name in names}
    columns = {role: names for role, names in kept["columns"].items() if taken.isdisjoint(names)} | changed
    if content == "items":
        choices = kept | {"columns": columns, "prepare": _preparation(form)}
        usual = "skip" if preview["counts"].get("skipped") else "keep"
        if (repeated := form.get("repeated_texts", usual)) != usual:
            choices["repeated_texts"] = repeated
    else:
        # A target that was typed for another kind is dropped with its field.
        same_kind = form.get("kind", "") == preview["kind"]
        target = form.get("target", "").strip() if same_kind else ""
        choices = kept | {"columns": columns, "id_prefix": form.get("id_prefix", "")}
        choices["settings"] = {"target": target} if target else {}
        shown = {"kind": form.get("kind", "") or None, "round": form.get("round", "").strip() or None}
        choices["pseudonyms"] = form.get("pseudonyms", "") or None
        choices |= {name: value for name, value in shown.items() if value != preview[name]}
    return (
        choices
        if validated(Choices, choices) == Choices.model_validate(kept)
        else choices | {"content": content}
    )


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
