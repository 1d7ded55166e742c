"""What the builder shows of languages, and of the strings that a round can reword."""

from typing import Any

from studies.languages.catalogues import SHIPPED, Wording, translations
from studies.languages.phrases import english, groups
from studies.languages.tags import language_of
from studies.schema.language import plural_forms

CHECK_TEXTS = (
    "check.opening",
    "check.button",
    "check.row",
    "check.filler1",
    "check.filler2",
    "check.filler3",
    "check.filler4",
    "check.filler5",
    "check.filler6",
)
EXAMPLE_COUNTS = 3


def shipped_languages() -> list[dict[str, Any]]:
    """Each with the words from which the builder writes an attention check."""
    languages = [
        {
            "code": code,
            "script": language_of(code).script,
            "name": language_of(code).name,
            "origin": Wording(code).origin,
            "asking": {name: Wording(code).say(name) for name in CHECK_TEXTS},
        }
        for code in SHIPPED
    ]
    return sorted(languages, key=lambda language: language["name"])


def strings_to_reword(tag: str) -> dict[str, Any]:
    """Every string as a round in this language has it, and the language's plural forms with counts that take them."""
    wording, category = Wording(tag), language_of(tag).rules.plural_form
    words = english() | translations(wording.catalogue)
    counts = {
        form: [n for n in range(200) if category(n) == form][:EXAMPLE_COUNTS] for form in plural_forms(tag)
    }
    return {
        "origin": wording.origin,
        "forms": counts,
        "strings": [
            {"name": name, "group": group, "english": forms, "words": words[name]}
            for group, strings in groups().items()
            for name, forms in strings.items()
        ],
    }
