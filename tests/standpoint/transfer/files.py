"""Exporting and importing over the API, and taking an exported file apart."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

from tests.support.clients import ok

SAMPLE = Path(__file__).parent / "samples" / "version-1.zip"


def start_export(api, study, **options):
    """The address of the finished file, and the job's result."""
    started = api.post(f"studies/{study}/exports/", json=options)
    return f"studies/{study}/exports/{ok(started)['id']}/study.zip", api.result(started)


def export(api, study, **options):
    response = api.get(start_export(api, study, **options)[0])
    assert response.status_code == 200, response.text
    return response.content


def send(api, content, **form):
    return api.post("imports/", files={"file": ("study.zip", content)}, data=form)


def bring(api, content, **form):
    """The new study's slug."""
    return api.result(send(api, content, **form))["study"]


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def sealed(files, **changes):
    """An archive whose manifest has the right checksums for these files."""
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items() if name != "manifest.json"}
    manifest = json.loads(files["manifest.json"]) | {"files": sums} | changes
    return zipped(files | {"manifest.json": json.dumps(manifest).encode()})


def rows_in(files, table):
    names, *rows = map(json.loads, files[f"tables/{table}.jsonl"].splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


def with_rows(files, table, rows):
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    return files | {f"tables/{table}.jsonl": "".join(json.dumps(line) + "\n" for line in lines).encode()}


def listed(api, path):
    return ok(api.get(path, params={"page_size": 1000}))["results"]
