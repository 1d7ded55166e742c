"""Looking for a word in all that a server serves and stores, inside archives too."""

import io
import zipfile
from itertools import product

import httpx
import pyarrow.parquet
from django.urls import reverse

from tests.security.routes import CALLS
from tests.support.clients import ok
from tests.support.waiting import until


def holds(content, word):
    if content.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return any(holds(archive.read(name), word) for name in archive.namelist())
    if content.startswith(b"PAR1"):
        content = str(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()).encode()
    return any(word.lower().encode(code) in content.lower() for code in ("utf-8", "utf-16-le", "utf-32-le"))


def files_holding(folder, word):
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(str(path.relative_to(folder)) for path in files if holds(path.read_bytes(), word))


def settle(api, study):
    """Wait until no job is left, and require that the erasures succeeded."""

    def ended():
        jobs = ok(api.get(f"studies/{study}/jobs/", params={"page_size": 200}))["results"]
        return all(job["state"] in ("done", "failed") for job in jobs) and jobs

    failed = [job for job in until(ended, seconds=240) if job["state"] == "failed"]
    assert "erase_copies" not in [job["task"] for job in failed], failed


def replies_holding(server, api, study, word):
    """Every route that can be read, with every round, release, file, model, table, item and person of the study."""
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=120) as owner:
        owner.get(server.sign_in_link())
        assert owner.get(f"/studies/{study}/").url.path == f"/studies/{study}/"
        replies = {address: owner.get(address) for address in _addresses(api, study)}
    assert [address for address, reply in replies.items() if reply.status_code >= 500] == []
    assert sum(reply.is_success for reply in replies.values()) > 200
    return sorted(address for address, reply in replies.items() if holds(reply.content, word))


def _addresses(api, study):
    def listed(path, key):
        found = ok(api.get(f"studies/{study}/{path}/", params={"page_size": 200}))
        return [row[key] for row in (found["results"] if isinstance(found, dict) else found)]

    parts = {
        "study": [study],
        "round": listed("rounds", "slug"),
        "number": listed("releases", "number"),
        "model": listed("models", "id"),
        "upload": listed("uploads", "id"),
        "job": listed("jobs", "id"),
        "participant": listed("participants", "participant"),
        "suffix": ["svg"],
    }
    items = [{"id": key, "item": key} for key in listed("items", "id")[-3:]]
    queries = dict.fromkeys(["item", "api:item-answers", "api:curated-item", "curate"], items)
    queries |= {
        "participant": [{"id": name} for name in parts["participant"]],
        "release-comparison": [{"with": 1}],
    }
    for call in CALLS:
        if call.method == "GET" and call.least in ("researcher", "viewer", "curator", "owner"):
            for values in product(*(parts.get(part, [1]) for part in call.parts)):
                path = reverse(call.name, kwargs=dict(zip(call.parts, values, strict=True)))
                yield from (str(httpx.URL(path, params=query)) for query in [{}, *queries.get(call.name, ())])
    base = f"/api/v1/studies/{study}"
    for number in parts["number"]:
        yield from (f"{base}/releases/{number}/{name}" for name in listed(f"releases/{number}/files", "name"))
    for round in parts["round"]:
        contents = api.get(f"studies/{study}/rounds/{round}/report/contents/").json()
        for table in contents.get("tables", ()):
            where = {"study": study, "round": round, "table": table["key"], "suffix": "csv"}
            yield reverse("api:report-table", kwargs=where)
