"""The static files as the annotator's page loads them: bundled, and in a folder named after their content.

An address there never changes its content. So a browser keeps it for good, and cannot mix two versions.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.templatetags.static import static

from studies.languages.catalogues import SHIPPED, catalogue_files, screen_strings
from studies.screens.bundles import bundled, with_imports

START, MAIN = "standpoint/work/start.js", "standpoint/work/main.js"
STEP_PARTS = "standpoint/steps/page.js"
BUNDLES = {
    START: [],
    MAIN: ["standpoint/work/form.js"],
    STEP_PARTS: ["standpoint/steps/exercise.js"],
    "standpoint/kinds/spans.js": [],
    "standpoint/kinds/elicit.js": [],
}
STYLES = "standpoint/work.css"
SHEETS = ["tokens.css", "base.css", "work.css", "units.css", "spans.css", "long.css"]
STYLE_COMMENT = re.compile(rb"/\* .*?\*/", re.DOTALL)
# Large, and for researchers' pages alone.
LIBRARIES = ["django_htmx", "drf_spectacular_sidecar"]


def catalogue_module(code: str) -> str:
    return f"standpoint/locale/{code}.js"


CATALOGUES = {catalogue_module(code): code for code in SHIPPED}


@cache
def _catalogue_script(code: str) -> bytes:
    """Made when it is first asked for, so that a server reads only the languages that its studies use."""
    strings = json.dumps(screen_strings(code), ensure_ascii=False, separators=(",", ":"))
    return f"export const strings = {strings};\n".encode()


@dataclass(frozen=True)
class Edition:
    name: str
    files: dict[str, bytes]
    modules: dict[str, str]

    def address(self, file: str) -> str:
        return static(f"{self.name}/{file}")

    def content(self, file: str) -> bytes | None:
        return _catalogue_script(CATALOGUES[file]) if file in CATALOGUES else self.files.get(file)

    def addresses_for(self, *modules: str) -> list[str]:
        """With all that they import, so that it can be fetched at once instead of level by level."""
        return [self.address(name) for name in with_imports(modules, self.modules)]


@cache
def edition() -> Edition:
    """Read once, so that installing a new version under a running server changes nothing that it serves."""
    files = dict[str, bytes]()
    for finder in finders.get_finders():
        for path, storage in finder.list(LIBRARIES):
            files.setdefault(Path(path).as_posix(), Path(storage.path(path)).read_bytes())
    return edition_of(files)


def edition_of(sources: dict[str, bytes]) -> Edition:
    scripts = {
        name: content.decode(errors="replace")
        for name, content in sources.items()
        if name.endswith((".js", ".mjs"))
    }
    modules = bundled(scripts, BUNDLES)
    files = sources | {name: text.encode() for name, text in modules.items()}
    files[STYLES] = STYLE_COMMENT.sub(b"", b"\n".join(sources[f"standpoint/{name}"] for name in SHEETS))
    digest = hashlib.sha256()
    for name, content in sorted((files | catalogue_files()).items()):
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return Edition(f"edition-{digest.hexdigest()[:12]}", files, modules)
