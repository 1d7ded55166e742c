"""Potato, from an environment of its own, set up for the same job."""

import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.answering.load import Connection, made_items
from tests.support.server import free_port

CONFIGURATION = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True, "users": []},
    "num_annotators_per_item": 3,
    "max_annotations_per_user": -1,
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "stance",
            "description": "Stance towards bike lanes",
            "labels": ["favor", "against", "none"],
        }
    ],
}


@contextmanager
def potato(environment: Path, items: int) -> Iterator[tuple[int, int]]:
    """Yields its port and process id."""
    with TemporaryDirectory() as name, Path(name, "log").open("w") as log:
        Path(name, "config.yaml").write_text(yaml.safe_dump(CONFIGURATION))
        Path(name, "items.jsonl").write_text("".join(json.dumps(item) + "\n" for item in made_items(items)))
        port = free_port()
        options = ["--workers=1", "--threads=8", "--timeout=600", f"--bind=127.0.0.1:{port}"]
        command = [environment / "bin/gunicorn", *options, "potato.flask_server:create_app('config.yaml')"]
        process = subprocess.Popen(command, cwd=name, stdout=log, stderr=log)
        try:
            while process.poll() is None:
                with suppress(OSError):
                    Connection(port).send("GET", "/")
                    break
                time.sleep(0.5)
            else:
                raise RuntimeError(Path(name, "log").read_text())
            yield port, process.pid
        finally:
            process.terminate()
            process.wait()


class PotatoAnnotator(Connection):
    """With several at once, Potato now and then fails to draw a page. It is asked for again, as a person would."""

    errors = 0

    def __init__(self, port: int, name: str) -> None:
        super().__init__(port)
        form = f"email={name}&pass=benchmark-password".encode()
        self.send("POST", "/register", form, **{"Content-Type": "application/x-www-form-urlencoded"})
        self.item = self._shown()

    def answer(self) -> bool:
        answered = self.item
        self.send(
            "POST", "/updateinstance", {"instance_id": answered, "annotations": {"stance:favor": "favor"}}
        )
        try:
            self.send("POST", "/annotate", {"action": "next_instance", "instance_id": answered})
        except RuntimeError:
            self.errors += 1
        self.item = self._shown()
        if self.item == answered:
            raise RuntimeError("Potato did not move on to the next item.")
        return True

    def _shown(self) -> str:
        try:
            page = self.send("GET", "/annotate").decode()
        except RuntimeError:
            self.errors += 1
            return self._shown()
        return re.findall(r'id="instance_id"[^>]*value="([^"]+)"', page)[0]
