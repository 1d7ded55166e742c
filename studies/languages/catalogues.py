"""The gettext catalogues, and the words that a round takes from them.

They are read as they are written, so there is no compiled file to go stale.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from gettext import c2py
from io import BytesIO
from typing import Any

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

from studies.languages.phrases import LOCALE, SERVER_GROUP, SOURCE, Forms, english, filled, form_of, groups
from studies.languages.tags import language_of

ENGLISH = "en"
CATALOGUE_FILE = "LC_MESSAGES/standpoint.po"
TRANSLATED = sorted(folder.name for folder in LOCALE.iterdir() if (folder / CATALOGUE_FILE).is_file())
SHIPPED = [ENGLISH, *TRANSLATED]
STOCK_LABEL = "option."
# Plural rules repeat with the last two digits, but for the Romance languages' form for millions.
COUNTS = [*range(200), 10**6]


@cache
def catalogue_files() -> dict[str, bytes]:
    return {ENGLISH: SOURCE} | {code: (LOCALE / code / CATALOGUE_FILE).read_bytes() for code in TRANSLATED}


def message_id(forms: Forms) -> str | tuple[str, str]:
    return forms if isinstance(forms, str) else (forms["one"], forms["other"])


def is_translated(message: Message) -> bool:
    texts = [message.string] if isinstance(message.string, str) else message.string or [""]
    return all(texts) and not message.fuzzy


def plural_places(catalogue: Catalog, code: str) -> dict[str, int]:
    """Gettext numbers a language's plural forms, while browsers and rewordings name them as the CLDR does."""
    place, category = c2py(catalogue.plural_expr), Locale(code).plural_form
    return {"other": catalogue.num_plurals - 1} | {category(count): place(count) for count in COUNTS}


@cache
def translations(code: str) -> dict[str, Forms]:
    """By name. A translation of other English words than today's is left out."""
    if code == ENGLISH:
        return english()
    catalogue = read_po(BytesIO(catalogue_files()[code]))
    places, found = plural_places(catalogue, code), dict[str, Forms]()
    for name, forms in english().items():
        message = catalogue.get(message_id(forms), context=name)
        if message and is_translated(message) and (texts := message.string):
            found[name] = (
                texts if isinstance(texts, str) else {form: texts[at] for form, at in places.items()}
            )
    return found


def screen_strings(code: str) -> dict[str, Forms]:
    """What a browser gets. The names of stock labels come with their English, by which it knows one."""
    stock = {f"{name}.stock": words for name, words in english().items() if name.startswith(STOCK_LABEL)}
    strings = english() | translations(code)
    return {name: forms for name, forms in strings.items() if name not in groups()[SERVER_GROUP]} | stock


def catalogue_for(tag: str) -> str | None:
    """One in the same language and script, so that Traditional Chinese never gets Simplified."""
    language = language_of(tag)
    fits = language.code in SHIPPED and language.script == language_of(language.code).script
    return language.code if fits else None


def accepted_language(header: str) -> str:
    """The first of an Accept-Language header's that has a catalogue. Browsers list the best first."""
    return next(filter(None, map(catalogue_for, re.findall(r"(?:^|,) *([\w-]+)", header[:500]))), ENGLISH)


@dataclass(frozen=True)
class Wording:
    """A round's words: its own, then its language's, then English ones."""

    language: str
    own: Mapping[str, Forms] = field(default_factory=dict)

    @property
    def catalogue(self) -> str:
        return catalogue_for(self.language) or ENGLISH

    @property
    def direction(self) -> str:
        return language_of(self.language).direction

    @property
    def origin(self) -> str:
        """Where the words come from, for researchers. Empty for English."""
        language, fits = language_of(self.language), catalogue_for(self.language)
        if fits == ENGLISH:
            return ""
        if fits:
            return f"The {language.name} buttons and messages are model-translated."
        named = f"in {language.name}" if language.name else f"for “{self.language}”"
        layout = ", laid out from right to left" if self.direction == "rtl" else ""
        return f"Standpoint has no words {named}, so buttons and messages are in English{layout}, unless reworded."

    def changes(self, name: str) -> bool:
        """Whether participants read anything but the English for this string."""
        return name in self.own or (self.catalogue != ENGLISH and name in translations(self.catalogue))

    def say(self, name: str, /, **values: object) -> str:
        forms = self.own.get(name) or translations(self.catalogue).get(name) or english()[name]
        written_in = self.language if name in self.own else self.catalogue if self.changes(name) else ENGLISH
        count = values.get("count")
        category = language_of(written_in).rules.plural_form(count) if isinstance(count, int) else "other"
        return filled(form_of(forms, category), values, self._show)

    def option_name(self, key: str, name: str) -> str:
        """Translated if it is a stock label that the study has not given a name of its own."""
        return self.say(STOCK_LABEL + key) if english().get(STOCK_LABEL + key) == name else name

    def for_browser(self) -> dict[str, Any]:
        return {
            "catalogue": self.catalogue,
            "locale": language_of(self.language).locale,
            "direction": self.direction,
            "strings": {name: own for name, own in self.own.items() if name not in groups()[SERVER_GROUP]},
        }

    def _show(self, name: str, value: object) -> str:
        if isinstance(value, int | float):
            # Any number but a count may be a year, or a limit that someone types as they read it.
            rules, grouped = language_of(self.language).rules, name == "count"
            return format_decimal(value, locale=rules, decimal_quantization=False, group_separator=grouped)
        return f"\u2068{value}\u2069" if self.direction == "rtl" else str(value)
