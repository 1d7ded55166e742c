"""The manual's links resolve, what it shows is real, and its generated pages are current."""

import re
import runpy

import pytest

from studies.documents.reading import read_yaml, validated
from studies.schema.study import StudyDocument
from tests.paths import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
GUIDES = [DOCS / "tutorial.md", *sorted((DOCS / "guides").glob("*.md"))]
REFERENCE = runpy.run_path(str(ROOT / "scripts" / "reference.py"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """Each link within the repository, as its file and its anchor."""
    for address in re.findall(r"\]\((?!https?:)(.+?)\)", re.sub(r"`[^`]*`", "code", prose(page))):
        path, _, anchor = address.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_and_anchor_resolves():
    broken = [
        (page.name, file.name, anchor)
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page_and_every_picture_is_shown():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {file for file, _ in links(index)} == {index}
    assert set((DOCS / "images").iterdir()) <= {file for page in PAGES for file, _ in links(page)}


def test_the_files_that_contributors_are_sent_to_exist():
    text = "".join(map(prose, (DOCS / "contributing").glob("*.md")))
    paths = re.findall(r"`((?:\w+/)+(?:\w+\.(?:py|js|json))?)`", text)
    assert len(paths) > 40
    examples = {"management/commands/", "frontend/static/standpoint/kinds/irony.js"}
    assert {path for path in paths if not (ROOT / path).exists()} == examples


def test_the_examples_are_valid_studies():
    text = "".join(page.read_text("utf-8") for page in GUIDES)
    examples = re.findall(r"```yaml\n(.+?)```", text, re.DOTALL)
    assert len(examples) > 10
    for example in examples:
        validated(StudyDocument, {"slug": "example"} | read_yaml(example))


def test_the_example_of_a_kind_is_the_one_that_the_browser_tests_run():
    [example] = re.findall(
        r"```python\n(.+?)```", (DOCS / "contributing" / "kinds.md").read_text("utf-8"), re.DOTALL
    )
    [tested] = (ROOT / "tests").rglob("irony.py")
    assert example in tested.read_text("utf-8")


def test_the_screens_have_what_the_guides_name_in_bold():
    files = [*ROOT.glob("frontend/**/*.html"), *ROOT.glob("frontend/**/builder/*.js")]
    files += ROOT.glob("[!.]*/**/forms.py")
    screens = "".join(file.read_text("utf-8") for file in files)
    named = {name for page in GUIDES for name in re.findall(r"\*\*(.+?)\*\*", prose(page))}
    assert len(named) > 50
    assert [name for name in named if not re.search(rf'[>"}}]\s*{re.escape(name)}[\s<"{{]', screens)] == []


@pytest.mark.parametrize("name", REFERENCE["PAGES"])
def test_a_generated_page_is_current(name):
    stored = (DOCS / "reference" / name).read_text("utf-8")
    assert stored == REFERENCE["page"](name), "Run `python scripts/reference.py`."


def test_every_study_key_is_explained():
    rows = [
        line.split("|") for line in REFERENCE["page"]("study-keys.md").splitlines() if line.startswith("| `")
    ]
    assert rows and [key for _, key, _, _, meaning, *_ in rows if not meaning.strip()] == []
