"""The catalogues are complete, and the code asks only for strings that exist."""

import json
import re
from io import BytesIO

import pytest
from babel.messages.pofile import read_po

from studies.languages.catalogues import TRANSLATED, catalogue_files, plural_places, translations
from studies.languages.phrases import PLACEHOLDER, SERVER_GROUP, SOURCE, english, groups, placeholders
from studies.schema.language import check_rewordings
from tests.paths import ROOT

UPDATE = "Run scripts/catalogues.py, and translate what it lists."


def test_no_name_is_used_twice_and_counted_strings_have_two_forms():
    names = [name for _, group in json.loads(SOURCE, object_pairs_hook=list) for name, _ in group]
    assert sorted(names) == sorted(set(names))
    for name, forms in english().items():
        if isinstance(forms, dict):
            assert list(forms) == ["one", "other"] and "count" in placeholders(forms), name


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_is_complete(code):
    assert sorted(english().keys() - translations(code).keys()) == [], UPDATE
    catalogue = read_po(BytesIO(catalogue_files()[code]), abort_invalid=True)
    assert len(catalogue) == len(english()), UPDATE


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_keeps_the_placeholders_and_has_the_language_s_plural_forms(code):
    catalogue = read_po(BytesIO(catalogue_files()[code]), abort_invalid=True)
    assert (str(catalogue.locale), "Model-translated" in catalogue.header_comment) == (code, True)
    assert set(plural_places(catalogue, code).values()) == set(range(catalogue.num_plurals))
    check_rewordings(translations(code), code)
    for name, forms in translations(code).items():
        if isinstance(forms, str):
            assert sorted(PLACEHOLDER.findall(forms)) == sorted(PLACEHOLDER.findall(english()[name])), name


def test_the_code_asks_only_for_strings_that_exist():
    """The type checker does this for the scripts."""
    asked = re.compile(r"""(?:\bphrase\(\s*|\.say\(\s*|\{% say )"([\w.]+)\"""")
    folders = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name != "tests"]
    files = [path for folder in folders for end in ("py", "html") for path in folder.rglob(f"*.{end}")]
    sources = "".join(path.read_text(encoding="utf-8") for path in files)
    assert set(asked.findall(sources)) <= english().keys()
    assert [name for name in groups()[SERVER_GROUP] if f'"{name}"' not in sources] == []
