import io
import json

import pytest
from openpyxl import Workbook

from standpoint.client import Client
from tests.support.clients import as_csv, ok


def workbook(**sheets):
    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


class Desk:
    """A study of its own, and the calls that upload to it."""

    def __init__(self, api):
        self.api, self.slug = api, api.create()
        self.path = f"studies/{self.slug}/"

    def send(self, file, name="pilot.csv", items=None, participants=None, **choices):
        parts = {
            "file": (name, file),
            "items": ("items.csv", items),
            "participants": ("people.csv", participants),
        }
        files = {
            part: (name, as_csv(rows) if isinstance(rows, list) else rows)
            for part, (name, rows) in parts.items()
            if rows is not None
        }
        return self.api.post(self.path + "uploads/", files=files, data={"choices": json.dumps(choices)})

    def preview(self, *file, **choices):
        return ok(self.send(*file, **choices), 201)["preview"]

    def start(self, upload):
        return self.api.post(f"{self.path}uploads/{upload['id']}/import/")

    def take(self, *file, **choices):
        return self.api.result(self.start(ok(self.send(*file, **choices), 201)))

    def listed(self, what):
        return ok(self.api.get(f"{self.path}{what}/?page_size=1000"))["results"]

    def answers(self, round="pilot"):
        return [
            json.loads(line) for line in self.api.get(f"{self.path}rounds/{round}/answers.jsonl").iter_lines()
        ]

    def report(self, round="pilot", **options):
        path = f"{self.path}rounds/{round}/report/"
        self.api.result(self.api.post(path, json=options))
        return ok(self.api.get(path))


@pytest.fixture
def desk(api):
    return Desk(api)


@pytest.fixture
def client(api, monkeypatch):
    """The Python client on the in-process product. Jobs run while it waits."""
    monkeypatch.setattr("standpoint.client.time.sleep", lambda seconds: api.idle())
    return Client(api.url, api.headers["Authorization"].split()[1], transport=api.transport)
