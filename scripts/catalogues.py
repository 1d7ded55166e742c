"""Bring the gettext catalogues up to date with frontend/locale/english.json, and list what is left to translate.

A translation whose English has changed is kept as fuzzy, and is not shown until that flag is removed.
"""

import argparse
import json
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from studies.languages.catalogues import CATALOGUE_FILE, TRANSLATED, is_translated, message_id
from studies.languages.phrases import LOCALE, english, groups

HEADER = """\
# What participants read in Standpoint, in {name}.
# Model-translated: a language model wrote these translations, and no native speaker has checked them.
# Each msgctxt is the name by which a round rewords the string."""
HEADERS_KEPT = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")


class Undated(Catalog):
    """Without dates and placeholders for people's names, so that an update changes only what has changed."""

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        kept = [header for header in super().mime_headers if header[0] in HEADERS_KEPT]
        return [("Project-Id-Version", "Standpoint"), ("Last-Translator", self.last_translator), *kept]


def updated(code: str, earlier: Catalog | None, given: dict[str, str | list[str]]) -> Catalog:
    catalogue = Undated(
        code,
        header_comment=earlier.header_comment if earlier else HEADER.format(name=Locale(code).english_name),
        last_translator=earlier.last_translator if earlier else "A language model",
        fuzzy=False,
    )
    known = {message.context: message for message in earlier or ()}
    for group, strings in groups().items():
        for name, forms in strings.items():
            message = catalogue.add(message_id(forms), context=name, auto_comments=[group])
            message.flags.clear()
            if name in given:
                message.string = given[name]
            elif (old := known.get(name)) and old.pluralizable == message.pluralizable:
                message.string, message.user_comments = old.string, old.user_comments
                if old.fuzzy or (old.id != message.id and is_translated(old)):
                    message.flags.add("fuzzy")
    return catalogue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", nargs="+", default=[], metavar="CODE", help="start a language's catalogue")
    parser.add_argument(
        "--fill",
        type=Path,
        metavar="FILE",
        help='take translations from JSON: {"de": {"name": "words", "counted": ["one form", "the next"]}}',
    )
    arguments = parser.parse_args()
    given = json.loads(arguments.fill.read_bytes()) if arguments.fill else {}
    codes = sorted({*TRANSLATED, *arguments.add})
    if unknown := (given.keys() - codes) | (
        {name for one in given.values() for name in one} - english().keys()
    ):
        parser.error(f"There is no such catalogue or string: {', '.join(sorted(unknown))}")
    missing = dict[str, list[str]]()
    for code in codes:
        path = Path(str(LOCALE / code / CATALOGUE_FILE))
        earlier = read_po(BytesIO(path.read_bytes())) if path.exists() else None
        catalogue, written = updated(code, earlier, given.get(code, {})), BytesIO()
        write_po(written, catalogue, width=0)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(written.getvalue().rstrip() + b"\n")
        for message in catalogue:
            if message.context and not is_translated(message):
                missing.setdefault(message.context, []).append(code)
    for name, lacking in missing.items():
        where = "all" if lacking == codes else " ".join(lacking)
        print(f"{name}: {json.dumps(english()[name], ensure_ascii=False)} ({where})")
    print(f"Strings left to translate: {len(missing)}")


if __name__ == "__main__":
    main()
