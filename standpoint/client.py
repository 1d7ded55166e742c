"""A client for a researcher's loop in a notebook. It needs a running server, and no Django."""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, NotRequired, Self, TypedDict, cast

import httpx
import pandas as pd

Json = dict[str, Any]
Source = pd.DataFrame | str | os.PathLike[str]
"""A table, or the path of a file."""

DTYPES = {"text": "string", "integer": "Int64", "number": "Float64", "boolean": "boolean"}


class Job(TypedDict):
    id: int
    state: Literal["queued", "running", "done", "failed"]
    waiting_for: str | None
    progress: float
    result: Json | None
    error: str | None


class Opened(TypedDict):
    join_code: str
    join_url: str
    job: NotRequired[Job]


class Upload(TypedDict):
    id: int
    name: str
    state: Literal["reading", "ready", "refused", "importing", "imported", "undoing", "undone"]
    problem: str
    choices: Json
    preview: Json
    job: Job | None


class StandpointError(Exception):
    """The server refused, or a job failed. `status` is the HTTP status, or None for a job."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Question(StandpointError):
    """A file can be read in several ways. Each of the `readings` has `words`, `counts` and a `layout` to pass back."""

    def __init__(self, message: str, readings: list[Json]) -> None:
        lines = [message, "Upload it again with layout=error.readings[N]['layout']:"]
        for number, reading in enumerate(readings):
            sizes = ", ".join(f"{count:,} {what}" for what, count in reading["counts"].items() if count)
            lines.append(f"  {number}: {reading['words']}{f' ({sizes})' if sizes else ''}")
        super().__init__("\n".join(lines), 400)
        self.readings = readings


class Client:
    """`url` is the server's address, and `token` is what `standpoint token NAME` prints."""

    def __init__(self, url: str, token: str, *, timeout: float = 300, **options: Any) -> None:
        """Further options, such as `verify` or `transport`, go to `httpx.Client`."""
        headers = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1/", headers=headers, timeout=timeout, **options
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Any route under `/api/v1/`, with the options of `httpx.request`."""
        return _successful(self._http.request(method, path, **options))

    def create_study(self, document: Mapping[str, Any] | str | os.PathLike[str]) -> str:
        """From a study document, or the path of its YAML file. Returns the study's slug."""
        if isinstance(document, Mapping):
            return self.request("POST", "studies/", json=dict(document)).json()["slug"]
        yaml = {"content": Path(document).read_bytes(), "headers": {"Content-Type": "application/yaml"}}
        return self.request("POST", "studies/", **yaml).json()["slug"]

    def preview_upload(
        self,
        study: str,
        file: Source | Sequence[Source],
        *,
        items: Source | None = None,
        participants: Source | None = None,
        **choices: Any,
    ) -> Upload:
        """Send a file and see how it would be read. `import_upload` then imports it.

        Several paths, or a folder, are read together. The choice `layout` may be the path of a saved one.
        """
        parts: list[tuple[str, Any]] = [
            ("file", one) for one in (file if isinstance(file, list | tuple) else [file])
        ]
        parts += [pair for pair in (("items", items), ("participants", participants)) if pair[1] is not None]
        with ExitStack() as stack:
            files = [(part, _opened(source, stack)) for part, source in parts]
            data = {"choices": json.dumps(_with_layout(choices))}
            upload = self.request("POST", f"studies/{study}/uploads/", files=files, data=data).json()
        return self._previewed(study, upload)

    def revise_upload(self, study: str, upload: Upload, **choices: Any) -> Upload:
        """Change some choices, keep the others, and see the new preview."""
        path = f"studies/{study}/uploads/{upload['id']}/"
        changed = upload["choices"] | _with_layout(choices)
        return self._previewed(study, self.request("PUT", path, json=changed).json())

    def choose_reading(self, study: str, upload: Upload, number: int) -> Upload:
        """Answer a question with one of the preview's `readings`, counted from 0."""
        layout = upload["preview"]["readings"][number]["layout"]
        return self.revise_upload(study, upload, content="judgments", layout=layout)

    def layout(self, study: str, upload: Upload) -> Json:
        """How the file was read, for further uploads and `standpoint analyze --layout`."""
        return self.request("GET", f"studies/{study}/uploads/{upload['id']}/layout.json").json()

    def import_upload(self, study: str, upload: Upload) -> Json:
        return self._run(f"studies/{study}/uploads/{upload['id']}/import/")

    def upload_items(self, study: str, file: Source, **choices: Any) -> Json:
        """Import texts to be judged. The choices may be `columns`, `layout`, `prepare` and others."""
        return self._import(study, self.preview_upload(study, file, content="items", **choices))

    def upload_images(self, study: str, archive: Source) -> Json:
        """Give the items the images that their column `image` names, from a ZIP archive."""
        with ExitStack() as stack:
            return self._run(f"studies/{study}/items/images/", files={"file": _opened(archive, stack)})

    def upload_judgments(self, study: str, file: Source | Sequence[Source], **choices: Any) -> Json:
        """Import judgments as a closed round, the result's `round`. Takes what `preview_upload` takes.

        Raises `Question` if the file can be read in several ways.
        """
        return self._import(study, self.preview_upload(study, file, content="judgments", **choices))

    def remove_items(self, study: str, ids: Iterable[str]) -> int:
        """Erase these items and the answers about them, for good. Returns how many were removed."""
        chosen = [ids] if isinstance(ids, str) else list(ids)
        return self.request("POST", f"studies/{study}/items/remove/", json={"ids": chosen}).json()["removed"]

    def uploads(self, study: str) -> list[Upload]:
        """The study's uploads, newest first."""
        return cast(list[Upload], list(self._pages(f"studies/{study}/uploads/")))

    def preview_undo(self, study: str, upload: Upload) -> Json:
        """How many `items` and `answers` `undo_upload` would erase, or the `problem` that keeps it from doing so."""
        return self.request("GET", f"studies/{study}/uploads/{upload['id']}/undo/").json()

    def undo_upload(self, study: str, upload: Upload) -> Json:
        """Erase all that an upload added, for good."""
        return self._run(f"studies/{study}/uploads/{upload['id']}/undo/")

    def open_round(self, study: str, round: str) -> Opened:
        """Open the round, and wait until its units are built."""
        opened = self.request("POST", f"studies/{study}/rounds/{round}/open/").json()
        if job := opened.pop("job", None):
            self.wait(job)
        return opened

    def close_round(self, study: str, round: str) -> None:
        self.request("POST", f"studies/{study}/rounds/{round}/close/")

    def wait(self, job: Job | int, timeout: float = 3600) -> Json:
        """The job's result. Raises `StandpointError` if it fails, and `TimeoutError` if it goes on too long."""
        number, deadline, pause = job if isinstance(job, int) else job["id"], time.monotonic() + timeout, 0.05
        while (state := self.request("GET", f"jobs/{number}/").json())["state"] in ("queued", "running"):
            if time.monotonic() >= deadline:
                raise TimeoutError(
                    f"Job {number} is still {state['state']} after {timeout:g} seconds, and goes on."
                    + (f" {state['waiting_for']}" if state["waiting_for"] else "")
                )
            time.sleep(pause)
            pause = min(1.3 * pause, 2)
        if state["state"] == "failed":
            raise StandpointError(state["error"])
        return state["result"]

    def items(self, study: str) -> pd.DataFrame:
        """The study's items, with their further columns."""
        rows = [item.pop("columns") | item for item in self._pages(f"studies/{study}/items/")]
        return pd.DataFrame(rows, dtype="string")

    def answers(self, study: str, round: str) -> pd.DataFrame:
        """A row for each standing answer, with the parts of its value as the columns `value.stance` and so on."""
        content = self.request("GET", f"studies/{study}/rounds/{round}/answers.jsonl").content
        return pd.json_normalize([json.loads(line) for line in content.splitlines()], max_level=1)

    def report(self, study: str, round: str, **options: Any) -> Json:
        """Compute the round's report now. The options are the API's, such as `group_by`."""
        path = f"studies/{study}/rounds/{round}/report/"
        self._run(path, json=options)
        return self.request("GET", path).json()

    def report_table(
        self, study: str, round: str, part: Literal["items", "measures"] = "items", **options: Any
    ) -> pd.DataFrame:
        """A new report's figures: a row for each item, or for each measure."""
        found = self.report(study, round, **options)[part]
        rows = found if part == "items" else [{"measure": name, **figure} for name, figure in found.items()]
        return pd.json_normalize(rows)

    def estimates(self, study: str, round: str, **options: Any) -> Json:
        """What people would say of the whole corpus, from the round's sample and a model's labels.

        The options are the API's, such as `by`, `period`, `model` and `margin`.
        """
        return self._run(f"studies/{study}/rounds/{round}/estimates/", json=options)

    def model_scores(self, study: str, round: str, **options: Any) -> Json:
        """Each model's accuracy, F1 and alternative annotator test against the round's gold, and two compared.

        The options are `question`, `coders`, `first` and `second`.
        """
        return self._run(f"studies/{study}/rounds/{round}/model-annotators/scores/", json=options)

    def estimates_table(
        self,
        study: str,
        round: str,
        table: Literal["shares", "groups", "differences"] = "shares",
        **options: Any,
    ) -> pd.DataFrame:
        """The same as a table, with each interval's ends in columns of their own."""
        path = f"studies/{study}/rounds/{round}/estimates/{self.estimates(study, round, **options)['id']}/"
        names = dict.fromkeys(("label", "group", "first", "second"), "string")
        content = BytesIO(self.request("GET", f"{path}tables/{table}.csv").content)
        return pd.read_csv(content, dtype=names, keep_default_na=False, na_values=[""])

    def sample(self, study: str, round: str) -> Json:
        """How the round's sample was drawn: its design, its strata and its draws."""
        return self.request("GET", f"studies/{study}/rounds/{round}/sample/").json()

    def draw_more(self, study: str, round: str, count: int) -> int:
        """Add items to the round's sample, by the same design. Returns how many units that made."""
        return self._run(f"studies/{study}/rounds/{round}/sample/", json={"count": count})["units"]

    def upload_predictions(self, study: str, round: str, file: Source, **options: Any) -> Json:
        """Import a model's labels: `item`, `label`, and perhaps `model` and `confidence`.

        The options are `name`, `question`, `rename`, `skip_unknown` and `add`. The result has `labellers` and
        `warnings`.
        """
        with ExitStack() as stack:
            parts = {"files": {"file": _opened(file, stack)}, "data": {"options": json.dumps(options)}}
            return self._run(f"studies/{study}/rounds/{round}/predictions/", **parts)

    def labelling_cost(self, study: str, round: str, model: str, **options: Any) -> Json:
        """The `requests` and `characters` that a connected model, such as `endpoint:NAME`, would be sent."""
        path = f"studies/{study}/rounds/{round}/labellers/cost/"
        return self.request("POST", path, json={"model": model, **options}).json()

    def label_corpus(self, study: str, round: str, *, timeout: float = 86_400, **options: Any) -> Json:
        """Let a model label every item, or carry on. By default, an n-gram model learns from the round's answers.

        The options are `model`, `question`, and for a connected model the `requests` that it may get and its
        `temperature`.
        """
        job = self.request("POST", f"studies/{study}/rounds/{round}/labellers/", json=options).json()
        return self.wait(job, timeout)

    def declare_model(self, study: str, annotator: str) -> Json:
        """Stop counting an imported annotator as a person, and keep its answers as a model's labels."""
        return self._run(f"studies/{study}/labellers/", json={"annotator": annotator})

    def labellers(self, study: str) -> list[Json]:
        """The models that have labelled the study's items, newest first."""
        return list(self._pages(f"studies/{study}/labellers/"))

    def model_labels(self, study: str, labeller: int) -> pd.DataFrame:
        """A labeller's labels. To say how common one is, use `estimates`."""
        content = BytesIO(self.request("GET", f"studies/{study}/labellers/{labeller}/labels.csv").content)
        frame = pd.read_csv(content, dtype="string", keep_default_na=False, na_values=[""])
        return frame.astype({"confidence": "Float64"})

    def create_release(self, study: str, **options: Any) -> int:
        """Freeze the gold as it stands. Returns the release's number."""
        return self._run(f"studies/{study}/releases/", json=options)["number"]

    def release_table(self, study: str, number: int, table: str) -> pd.DataFrame:
        """A table of a release: a round's slug for its gold, or a name such as `SLUG.judgments`.

        Columns have the types that the release declares, so `007` and `NA` stay the strings they are.
        """
        path = f"studies/{study}/releases/{number}/"
        tables = [one for round in self.request("GET", path).json()["rounds"] for one in round["tables"]]
        types = {
            column["name"]: column["type"]
            for one in tables
            if one["name"] == table
            for column in one["columns"]
        }
        content = BytesIO(self.request("GET", f"{path}{table}.csv").content)
        frame = pd.read_csv(
            content, dtype="string", keep_default_na=False, na_values=[""], skip_blank_lines=False
        )
        for name, type in types.items():
            if type != "text":
                cells = [None if pd.isna(cell) else json.loads(cell) for cell in frame[name]]
                frame[name] = pd.Series(cells, dtype=DTYPES.get(type, "object"))
        return frame

    def export_study(
        self, study: str, file: str | os.PathLike[str], *, recruitment: bool = False
    ) -> list[str]:
        """Write the whole study to a new file, which appears only when it is whole. Returns what you should know."""
        if (path := Path(file)).exists():
            raise FileExistsError(f"{path} exists. Choose another name.")
        with TemporaryDirectory(dir=path.parent) as scratch:
            job = self.request("POST", f"studies/{study}/exports/", json={"recruitment": recruitment}).json()
            notes = self.wait(job)["notes"]
            (draft := Path(scratch, "draft")).touch(0o600)
            address = f"studies/{study}/exports/{job['id']}/study.zip"
            with self._http.stream("GET", address) as response, draft.open("wb") as copy:
                copy.writelines(_successful(response).iter_bytes())
            draft.rename(path)
        return notes

    def import_study(self, file: str | os.PathLike[str], *, slug: str = "") -> Json:
        """Make a study of an exported file. The result has its slug as `study`, and `notes` for you to read."""
        with Path(file).open("rb") as content:
            return self._run("imports/", files={"file": (Path(file).name, content)}, data={"slug": slug})

    def _run(self, path: str, **options: Any) -> Json:
        return self.wait(self.request("POST", path, **options).json())

    def _previewed(self, study: str, upload: Upload) -> Upload:
        if upload["state"] != "reading" or upload["job"] is None:
            return upload
        self.wait(upload["job"])
        return self.request("GET", f"studies/{study}/uploads/{upload['id']}/").json()

    def _import(self, study: str, upload: Upload) -> Json:
        if upload["state"] == "refused":
            self.request("DELETE", f"studies/{study}/uploads/{upload['id']}/")
            if readings := upload["preview"].get("readings"):
                raise Question(upload["problem"], readings)
            raise StandpointError(upload["problem"], 400)
        return self.import_upload(study, upload)

    def _pages(self, path: str) -> Iterator[Json]:
        number, more = 1, True
        while more:
            page = self.request("GET", path, params={"page": number, "page_size": 1000}).json()
            yield from page["results"]
            number, more = number + 1, bool(page["next"])


def _successful(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    try:
        message = json.loads(response.read())["error"]["message"]
    except (ValueError, KeyError, TypeError):
        message = f"{response.url} answered {response.status_code}. Is that the address of a Standpoint?"
    raise StandpointError(message, response.status_code)


def _with_layout(choices: Json) -> Json:
    if isinstance(path := choices.get("layout"), str | os.PathLike):
        return choices | {"layout": json.loads(Path(path).read_bytes())}
    return choices


def _opened(source: Source, stack: ExitStack) -> tuple[str, IO[bytes]]:
    if not isinstance(source, pd.DataFrame) and Path(source).is_dir():
        folder = stack.enter_context(TemporaryDirectory())
        source = shutil.make_archive(f"{folder}/{Path(source).resolve().name}", "zip", source)
    if not isinstance(source, pd.DataFrame):
        return Path(source).name, stack.enter_context(Path(source).open("rb"))
    # A named index, as `set_index("id")` leaves it, is a column.
    frame = source.reset_index() if any(source.index.names) else source
    return "table.jsonl", BytesIO("".join(map(_line, frame.to_dict("records"))).encode())


def _line(row: Mapping[Any, Any]) -> str:
    cells = {
        str(name): None if pd.api.types.is_scalar(cell) and pd.isna(cell) else cell
        for name, cell in row.items()
    }
    return json.dumps(cells, default=str) + "\n"
