"""What an operator relies on: checks, logs and a clean stop."""

import json
import logging
import socket
import subprocess
from contextlib import closing
from datetime import timedelta

import httpx
from django.utils import timezone

from standpoint.logs import JsonLines
from studies.models import Job
from tests.support.server import MANAGE
from tests.support.waiting import until


def test_the_deployment_check_is_clean(tmp_path):
    environment = {"STANDPOINT_DATA": str(tmp_path), "PUBLIC_URL": "https://example.org/lab"}
    done = subprocess.run(
        [*MANAGE, "check", "--deploy", "--fail-level=WARNING"],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_health_tells_of_jobs_that_no_worker_takes(api, client):
    round = api.launch()
    round.act("report")
    assert client.get("/healthz").json() == {"status": "ok", "jobs": "ok"}
    Job.objects.update(created=timezone.now() - timedelta(minutes=1))
    assert client.get("/healthz").json() == {"status": "ok", "jobs": "stalled"}
    assert client.get("/livez").status_code == 200


def test_an_error_is_logged_without_addresses_and_values():
    try:
        raise ValueError("duplicate key\nDETAIL: Key (external_id)=(PERSON) already exists")
    except ValueError as error:
        record = logging.makeLogRecord(
            {
                "msg": "Failed: /lab/join/CODE/?PROLIFIC_PID=PERSON and /x/?id=PERSON",
                "exc_info": (None, error, None),
            }
        )
    line = json.loads(JsonLines().format(record))
    assert line["message"] == "Failed: /lab/join/… and /x/?…"
    assert line["error"] == "ValueError: duplicate key"


def test_logs_hold_no_secret_and_a_stop_waits_for_the_answer_on_its_way(own_server):
    own_server.env["STANDPOINT_LOG_LEVEL"] = "info"
    serve = own_server.start()
    round, link = own_server.researcher().launch(), own_server.sign_in_link()
    httpx.get(f"{round.url}?PROLIFIC_PID=5f00secret")
    httpx.get(link)
    person = round.join()
    assignment = person.held()[0]["id"]

    body = json.dumps({"value": {"stance": "favor"}}).encode()
    head = (
        f"PUT /api/v1/work/assignments/{assignment}/ HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
        f"Authorization: Bearer {person.token}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with closing(socket.create_connection(("127.0.0.1", own_server.port))) as slow:
        slow.sendall(head.encode())
        assert b" 100 " in slow.recv(1000)
        serve.terminate()
        until(lambda: not accepts(own_server.port))
        slow.sendall(body)
        assert b" 200 " in slow.recv(1000)
    assert serve.wait(30) == 0

    log = own_server.log()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert f"`standpoint signin NAME --port {own_server.port}`" in log
    assert not [line for line in log.splitlines() if "Warning" in line and not line.startswith("{")]
    assert {"join/<slug:code>/", "api/v1/studies/"} <= {line.get("route") for line in lines}
    assert "import_items" in {line.get("task") for line in lines}
    secrets = [
        "5f00secret",
        round.code,
        person.token,
        link.split("/")[-2],
        round.researcher.headers["Authorization"][7:],
    ]
    assert [secret for secret in secrets if secret in log] == []


def accepts(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/livez", timeout=0.5).is_success
    except httpx.TransportError:
        return False
