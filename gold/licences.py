"""Licences as dataset hubs want them: an id for Hugging Face, and a URL for Croissant."""

import re
from typing import NamedTuple

from django.utils.text import slugify

NOT_ASSERTED = "https://spdx.org/rdf/terms#noassertion"
"""What SPDX puts where no licence is named."""


class Licence(NamedTuple):
    id: str
    title: str
    url: str

    def front_matter(self) -> dict[str, str]:
        """The keys of a dataset card. The Hub takes only an id of its own, and a slug as the name of another."""
        if self.id != "other":
            return {"license": self.id}
        name = slugify(self.title.replace(self.url, "")).replace("_", "-")[:60].strip("-")
        link = {} if self.url == NOT_ASSERTED else {"license_link": self.url}
        return {"license": self.id, "license_name": name or "other", **link}


def _creative_commons(terms: str, *versions: str) -> list[Licence]:
    url = f"https://creativecommons.org/licenses/{terms}/"
    return [Licence(f"cc-{terms}-{one}", f"CC {terms.upper()} {one}", f"{url}{one}/") for one in versions]


def _spdx(name: str, title: str, id: str = "") -> Licence:
    return Licence(id or name.lower(), title, f"https://spdx.org/licenses/{name}.html")


UNSTATED = Licence("unknown", "none is stated", NOT_ASSERTED)
LICENCES = (
    *_creative_commons("by", "4.0", "3.0", "2.5", "2.0"),
    *_creative_commons("by-sa", "4.0", "3.0"),
    *_creative_commons("by-nc", "4.0", "3.0", "2.0"),
    *_creative_commons("by-nc-sa", "4.0", "3.0", "2.0"),
    *_creative_commons("by-nd", "4.0"),
    *_creative_commons("by-nc-nd", "4.0", "3.0"),
    Licence("cc0-1.0", "CC0 1.0", "https://creativecommons.org/publicdomain/zero/1.0/"),
    _spdx("ODC-By-1.0", "ODC-By 1.0", "odc-by"),
    _spdx("ODbL-1.0", "ODbL 1.0", "odbl"),
    _spdx("PDDL-1.0", "PDDL 1.0", "pddl"),
    _spdx("CDLA-Permissive-2.0", "CDLA Permissive 2.0"),
    _spdx("CDLA-Permissive-1.0", "CDLA Permissive 1.0"),
    _spdx("CDLA-Sharing-1.0", "CDLA Sharing 1.0"),
    _spdx("C-UDA-1.0", "C-UDA 1.0", "c-uda"),
    _spdx("MIT", "MIT"),
    _spdx("Apache-2.0", "Apache 2.0"),
    _spdx("BSD-2-Clause", "BSD 2-Clause"),
    _spdx("BSD-3-Clause", "BSD 3-Clause"),
    _spdx("AFL-3.0", "AFL 3.0"),
    _spdx("MPL-2.0", "MPL 2.0"),
    _spdx("GPL-2.0", "GPL 2.0"),
    _spdx("GPL-3.0", "GPL 3.0"),
    _spdx("LGPL-3.0", "LGPL 3.0"),
    _spdx("AGPL-3.0", "AGPL 3.0"),
    _spdx("Unlicense", "Unlicense"),
)
SHORTENED = {
    r"^https?://(www\.)?|/(legalcode|deed)\S*$|\b(the|licen[cs]e|version|international|universal|unported)\b": "",
    r"creative commons": "cc",
    r"attribution": "by",
    r"non.?commercial": "nc",
    r"share.?alike": "sa",
    r"no.?deriv(ative)?s": "nd",
    r"\bzero\b": "0",
    r"v(?=\d)|\.0\b|[\W_]": "",
}


def _folded(spelling: str) -> str:
    folded = spelling.lower()
    for long, short in SHORTENED.items():
        folded = re.sub(long, short, folded)
    return folded


BY_SPELLING = {_folded(spelling): licence for licence in LICENCES for spelling in licence}
BY_SPELLING |= {"cc0": BY_SPELLING["cc01"], "unknown": UNSTATED}


def find_licence(spelling: str) -> Licence:
    """“CC BY 4.0” and its address are `cc-by-4.0`. What is not on the list is `other`, with any address in it."""
    if not spelling.strip():
        return UNSTATED
    link = re.search(r"https?://[^\s<>()]*[^\s<>().,;]", spelling)
    return BY_SPELLING.get(_folded(spelling)) or Licence("other", spelling, link[0] if link else NOT_ASSERTED)
