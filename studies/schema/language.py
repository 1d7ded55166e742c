"""A round's language, and its own words for the screens' strings."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from studies.documents.section import Misfit
from studies.languages.phrases import PLACEHOLDER, Forms, english, placeholders
from studies.languages.tags import checked_tag, language_of

LONGEST_STRING = 2000
# “One more” needs no digit.
FORMS_WITHOUT_COUNT = ("zero", "one", "two")


def _texts(given: Any) -> Any:
    """Says in one fault what the union of two types would say in two."""
    for name, forms in given.items() if isinstance(given, dict) else ():
        for text in forms.values() if isinstance(forms, dict) else [forms]:
            if not isinstance(text, str) or not text.strip():
                raise Misfit("Write the words, or remove this rewording.", name)
            if len(text) > LONGEST_STRING:
                raise Misfit(f"A rewording may have {LONGEST_STRING:,} characters at most.", name)
    return given


LanguageTag = Annotated[str, AfterValidator(checked_tag)]
Rewordings = Annotated[dict[str, Forms], BeforeValidator(_texts)]


def plural_forms(tag: str) -> list[str]:
    used = language_of(tag).rules.plural_form.tags
    return [*(form for form in ("zero", "one", "two", "few", "many") if form in used), "other"]


def check_rewordings(strings: Mapping[str, Forms], tag: str) -> None:
    for name, forms in strings.items():
        if fault := _unknown(name) or _fault_of_forms(name, forms, tag):
            raise Misfit(fault, "strings", name)


def _unknown(name: str) -> str:
    if name in english():
        return ""
    by_words = {forms: one for one, forms in english().items() if isinstance(forms, str)}
    close = [by_words[name]] if name in by_words else get_close_matches(name[:200], english(), n=1)
    advice = (
        f"Did you mean “{close[0]}”?" if close else "The builder lists them, under “Language and wording”."
    )
    return f"No string is named “{name[:200]}”. {advice}"


def _fault_of_forms(name: str, forms: Forms, tag: str) -> str:
    if isinstance(forms, str):
        return _fault_of_text(name, forms, "other")
    if isinstance(english()[name], str):
        return f"The string “{name}” counts nothing, so it takes one text and no plural forms."
    known = plural_forms(tag)
    if "other" not in forms or forms.keys() - set(known):
        return f"The plural forms of “{name}” in “{tag}” are: {', '.join(known)}. Give at least “other”."
    return next(filter(None, (_fault_of_text(name, text, form) for form, text in forms.items())), "")


def _fault_of_text(name: str, text: str, form: str) -> str:
    offered, used = placeholders(english()[name]), placeholders(text)
    if unknown := used - offered:
        has = f"It has {_braced(offered)}." if offered else "Write it without braces."
        return f"The string “{name}” has no placeholder {_braced(unknown)}. {has}"
    if {"{", "}"} & set(PLACEHOLDER.sub("", text)):
        return f"The rewording of “{name}” has a brace that belongs to no placeholder."
    if lost := offered - used - ({"count"} if form in FORMS_WITHOUT_COUNT else set()):
        return f"The rewording of “{name}” must keep {_braced(lost)}."
    return ""


def _braced(names: set[str]) -> str:
    return " and ".join(f"{{{name}}}" for name in sorted(names))
