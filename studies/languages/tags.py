"""BCP 47 language tags, and what the Unicode CLDR knows about the language that one names."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from babel import Locale, localedata
from babel.core import get_global

LONGEST_TAG = 64
TAG = re.compile(
    r"""(?:(?P<language>[a-z]{2,3}) (?:-(?P<extended>[a-z]{3}))? (?:-(?P<script>[a-z]{4}))?
        (?:-(?P<region>[a-z]{2}|[0-9]{3}))? (?:-(?:[a-z0-9]{5,8}|[0-9][a-z0-9]{3}))*
        (?:-[a-wyz0-9](?:-[a-z0-9]{2,8})+)* (?:-x(?:-[a-z0-9]{1,8})+)?) | [xi](?:-[a-z0-9]{1,8})+""",
    re.VERBOSE,
)
DIGITS = re.compile(r"-u-nu-[a-z]{3,8}\b")
RIGHT_TO_LEFT = {
    "Adlm",
    "Arab",
    "Aran",
    "Hebr",
    "Mand",
    "Mend",
    "Nkoo",
    "Rohg",
    "Samr",
    "Syrc",
    "Thaa",
    "Yezi",
}
EXAMPLES = "A language is given by its tag, such as “fr”, “pt-BR” or “zh-Hans”."


@dataclass(frozen=True)
class Language:
    code: str
    script: str
    """The tag's own, or else the usual one for its language and region."""
    locale: str
    """The parts of the tag that bear on numbers and plurals, in a form that every browser takes."""

    @property
    def direction(self) -> str:
        return "rtl" if self.script in RIGHT_TO_LEFT else "ltr"

    @property
    def rules(self) -> Locale:
        """For numbers and plurals. Those of English, if the CLDR has none for this language."""
        nearest = (self.locale.replace("-", "_"), f"{self.code}_{self.script}", self.code)
        return Locale.parse(next(filter(localedata.exists, nearest), "en"))

    @property
    def name(self) -> str:
        """In English, with the script if it is not the language's usual one. Empty for an unknown language."""
        known = Locale("en")
        name = known.languages.get(self.code, "")
        if name and self.script != language_of(self.code).script:
            return f"{name} ({known.scripts.get(self.script, self.script)})"
        return name


@lru_cache(maxsize=256)
def language_of(tag: str) -> Language:
    """Whatever is no tag, as a request's header may hold, is a language that nobody knows."""
    found = TAG.fullmatch(tag.lower())
    if not (found and found["language"]):
        return Language("und", "Latn", "en")
    code = found["extended"] or found["language"]
    code, *implied = get_global("language_aliases").get(code, code).split("_")
    script = (found["script"] or next((part for part in implied if len(part) == 4), "")).title()
    region = (found["region"] or "").upper()
    likely = get_global("likely_subtags")
    usual = likely.get(f"{code}_{region}") or likely.get(code) or "und_Latn"
    digits = DIGITS.search(tag.lower())
    locale = "-".join(filter(None, (code, script, region))) + (digits[0] if digits else "")
    return Language(code, script or usual.split("_")[1], locale)


def checked_tag(written: str) -> str:
    """The tag in its usual capitals, or a ValueError that says what was probably meant."""
    lower = written.strip().lower()
    well_formed = len(lower) <= LONGEST_TAG and TAG.fullmatch(lower)
    if well_formed and not _of_country(lower):
        own, *extensions = re.split(r"(?=\b[a-z0-9]-)", lower, maxsplit=1)
        first, *rest = own.split("-")
        return "-".join([first, *map(_capitalised, rest)]) + "".join(extensions)
    dashed = lower.replace("_", "-")
    meant = _by_name().get(lower) or _of_country(dashed)
    if not meant and len(dashed) <= LONGEST_TAG and TAG.fullmatch(dashed):
        meant = checked_tag(dashed)
    advice = f"Did you mean “{meant}”?" if meant else EXAMPLES
    raise ValueError(f"“{written[:LONGEST_TAG]}” is not a language tag. {advice}")


def _capitalised(part: str) -> str:
    return {2: part.upper(), 4: part.title()}.get(len(part), part) if part.isalpha() else part


def _of_country(tag: str) -> str:
    """The language of a country whose code was taken for its language's, as “cz” is for “cs”."""
    code = tag.partition("-")[0]
    if len(code) != 2 or language_of(code).name:
        return ""
    return get_global("likely_subtags").get(f"und_{code.upper()}", "").partition("_")[0]


@cache
def _by_name() -> dict[str, str]:
    """By their names in English, and in themselves."""
    names = {name.lower(): code.replace("_", "-") for code, name in Locale("en").languages.items()}
    own = [code for code in names.values() if len(code) == 2 and localedata.exists(code)]
    return {(Locale(code).language_name or code).lower(): code for code in own} | names
