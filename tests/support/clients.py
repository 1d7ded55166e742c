"""A researcher and a participant as HTTP clients. They work alike in-process and against a real server."""

import csv
import io
import json
import time
import uuid

import httpx


def ok(response, *statuses):
    assert response.status_code in (statuses or (200, 201, 202)), (
        f"{response.status_code}: {response.text[:2000]}"
    )
    return response.json()


def refusal(response, status):
    """The message of an error, which must have the API's one shape."""
    error = ok(response, status)["error"]
    assert set(error) == {"code", "message", "faults"}
    return error["message"]


def as_csv(rows):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()


def some_items(count, **columns):
    return [
        {"id": f"i{n}", "text": f"Text number {n} is about parking and safety.", **columns}
        for n in range(count)
    ]


def _labels(round):
    return round.get("kind") not in ("agreement", "bws") and not {"checks", "active_learning"} & set(round)


class Researcher(httpx.Client):
    """Paths are relative to `api/v1/`. `idle` is what happens between two looks at a job."""

    def __init__(self, url, token, transport=None, idle=lambda: time.sleep(0.1)):
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(base_url=f"{url}/api/v1/", headers=headers, transport=transport, timeout=60)
        self.url, self.transport, self.idle = url, transport, idle

    def wait(self, response, seconds=120):
        """The job that this response started, once it has ended."""
        job, deadline = ok(response, 202), time.monotonic() + seconds
        while job["state"] in ("queued", "running"):
            assert time.monotonic() < deadline, f"The job did not end: {job}"
            self.idle()
            job = ok(self.get(f"jobs/{job['id']}/"))
        return job

    def result(self, response, seconds=120):
        job = self.wait(response, seconds)
        assert job["state"] == "done", job
        return job["result"]

    def upload(self, study, content, name="items.csv"):
        """`content` is a list of rows, or a file's bytes."""
        content = content if isinstance(content, bytes) else as_csv(content)
        return self.post(f"studies/{study}/items/", files={"file": (name, content)})

    def create(self, *rounds, items=(), **document):
        """A new study with these rounds and items. Returns its slug.

        Labelling rounds go in the order of the file, so that a test can name what comes next. With
        `order=None` they get the product's default.
        """
        rounds = [{"seed": 1, **({"order": "listed"} if _labels(round) else {}), **round} for round in rounds]
        slug = document.setdefault("slug", f"study-{uuid.uuid4().hex[:8]}")
        ok(self.post("studies/", json={"title": "Bike lanes", "rounds": rounds, **document}), 201)
        if items:
            self.result(self.upload(slug, some_items(items) if isinstance(items, int) else items))
        return slug

    def launch(self, kind="stance", items=6, **round):
        """An open round in a study of its own."""
        round = {"slug": "main", "kind": kind, **round}
        return self.open(self.create(round, items=items), round["slug"])

    def open(self, study, round):
        opened = ok(self.post(f"studies/{study}/rounds/{round}/open/"))
        return OpenRound(self, study, round, opened["join_code"], opened["join_url"])


class OpenRound:
    def __init__(self, researcher, study, slug, code, url):
        self.researcher, self.study, self.slug, self.code, self.url = researcher, study, slug, code, url
        self.path = f"studies/{study}/rounds/{slug}/"

    def visitor(self):
        """Someone who has not joined."""
        return Annotator(self.researcher.url, self.researcher.transport)

    def join(self, **attributes):
        return self.visitor().enter(self, **attributes)

    def answers(self, name="answers"):
        response = self.researcher.get(f"{self.path}{name}.jsonl")
        assert response.status_code == 200, response.text
        return [json.loads(line) for line in response.text.splitlines()]

    def act(self, action, **body):
        return self.researcher.post(f"{self.path}{action}/", json=body or None)

    def progress(self):
        return ok(self.researcher.get(self.path))["progress"]


class Annotator(httpx.Client):
    def __init__(self, url, transport=None):
        super().__init__(base_url=f"{url}/api/v1/", transport=transport, timeout=60, verify=False)

    def enter(self, round, **attributes):
        admission = ok(self.post(f"join/{round.code}/", json={"attributes": attributes}))
        self.token, self.pseudonym = admission["token"], admission["participant"]
        self.headers["Authorization"] = f"Bearer {self.token}"
        return self

    def next(self):
        return ok(self.post("work/next/"))

    def held(self):
        return self.next()["assignments"]

    def answer(self, assignment, value=None, **fields):
        body = fields if value is None else {"value": value, **fields}
        return self.put(f"work/assignments/{assignment['id']}/", json=body)

    def work(self, decide, most=None):
        """Answer with `decide`, a value or a function of the assignment, until nothing is held."""
        work, given = self.next(), 0
        while work["assignments"] and given != most:
            assignment = work["assignments"][0]
            work = ok(self.answer(assignment, decide(assignment) if callable(decide) else decide))
            given += 1
        return work
