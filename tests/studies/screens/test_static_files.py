import gzip
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.templatetags.static import static

from studies.screens.bundles import bundled, with_imports
from studies.screens.static_files import MAIN, edition, edition_of

NAME = "standpoint/work/delivery/session.js"


def test_static_text_is_compressed_and_can_be_revalidated(client, db):
    response = client.get(static(NAME), headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(b"".join(response.streaming_content)) == Path(finders.find(NAME)).read_bytes()
    again = client.get(static(NAME), headers={"Accept-Encoding": "gzip", "If-None-Match": response["ETag"]})
    assert again.status_code == 304


def test_an_edition_is_kept_for_good_and_any_other_is_gone(client, db):
    address = edition().address(MAIN)
    response = client.get(address, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(response.content) == edition().files[MAIN]
    assert "immutable" in response["Cache-Control"]
    for other, status in ((address.replace(edition().name, "edition-0"), 410), (f"{address}/../x", 404)):
        refused = client.get(other)
        assert (refused.status_code, refused["Cache-Control"]) == (status, "no-store")


def test_a_change_to_any_file_makes_another_edition():
    files = edition().files
    sources = {name: Path(finders.find(name)).read_bytes() for name in files}
    assert edition_of(sources).name == edition().name
    for name in (NAME, "standpoint/steps/quiz.js", "standpoint/units.css"):
        assert edition_of(sources | {name: sources[name] + b"\n"}).name != edition().name


def test_a_module_outside_the_bundles_changes_only_in_where_it_imports_from():
    sources = {
        "work/main.js": 'import { el } from "./dom.js";\n',
        "work/dom.js": "export const el = 1;\n",
        "own/kind.js": "import * as d from '../work/dom.js'\nimport {\n  a,\n} from './a.js'\nexport default './b.js'",
        "own/a.js": 'export { el as a } from "../work/dom.js";',
    }
    served = bundled(sources, {"work/main.js": []})
    for name in ("own/kind.js", "own/a.js"):
        assert served[name] == sources[name].replace("dom.js", "main.js")
    assert list(with_imports(["own/kind.js"], served)) == ["own/kind.js", "work/main.js", "own/a.js"]


@pytest.mark.parametrize(
    "line", ["export let count = 0;", "export default 1;", 'import "./b.js";', "await 1;"]
)
def test_a_bundle_refuses_what_it_would_change_the_meaning_of(line):
    with pytest.raises(ValueError, match="cannot be used"):
        bundled({"a.js": line, "b.js": ""}, {"a.js": []})


def test_a_bundle_leaves_out_comments_and_nothing_else():
    source = '/**\n * Why.\n */\n  // Why.\nconst a = /** @type {string} */ ("https://b/**/c");\n'
    served = bundled({"a.js": source}, {"a.js": []})["a.js"]
    assert "Why" not in served and 'const a = ("https://b/**/c");' in served
