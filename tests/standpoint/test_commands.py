"""The commands that run the product, as real processes."""

import re
import shutil
import signal
import subprocess
import sys
import sysconfig

import httpx
import pytest
import yaml

from tests.paths import ROOT
from tests.support.clients import Annotator, ok
from tests.support.server import MANAGE, free_port
from tests.support.waiting import until


@pytest.fixture
def installed(tmp_path):
    """The `standpoint` command of a built wheel, with this environment's libraries and without the checkout."""
    source, venv = tmp_path / "source", tmp_path / "venv"
    left_out = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "build", "*.egg-info", "tests")
    shutil.copytree(ROOT, source, symlinks=True, ignore=left_out)
    for command in (
        ["build", "--wheel", "--no-isolation", "--outdir", tmp_path, source],
        ["venv", "--without-pip", venv],
    ):
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
    [wheel], [packages] = tmp_path.glob("*.whl"), venv.glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", wheel], check=True, capture_output=True)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(source)
    return [str(venv / "bin/standpoint")]


def test_the_demo_of_an_installed_wheel_has_reports_and_work_left(own_server, installed):
    own_server.command = installed
    demo = own_server.start("demo")
    greeting = until(lambda: "Ctrl-C" in own_server.log() and own_server.log())

    with httpx.Client(follow_redirects=True, timeout=60) as browser:
        home = browser.get(re.search(r"\S+/sign-in/\S+", greeting)[0])
        assert "Bike lanes" in home.text
        for asset in re.findall(r'"(/static/[^"]+)"', home.text):
            assert browser.get(own_server.url + asset).status_code == 200

    api, kinds = own_server.researcher("demo"), set()
    for code in re.findall(r"/join/([^/]+)/", greeting):
        visitor = Annotator(own_server.url)
        token = ok(visitor.post(f"join/{code}/"))["token"]
        visitor.headers["Authorization"] = f"Bearer {token}"
        first = visitor.held()[0]
        kinds.add(first["kind"])
        path = f"studies/demo/rounds/{first['round']}/"
        until(lambda path=path: api.get(f"{path}report/").status_code == 200)
        assert ok(api.get(f"{path}report/"))["counts"]["judgments"] > 50
        assert '"simulated": false' not in api.get(f"{path}answers.jsonl").text
    assert kinds == {"stance", "spans", "agreement", "bws"}

    demo.send_signal(signal.SIGTERM)
    assert demo.wait(30) == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{own_server.url}/healthz")

    own_server.start("demo")
    assert ok(api.get("studies/"))["count"] == 1


def test_the_commands_of_the_compose_file_work_together(own_server):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    web, *options = services["web"]["command"]
    own_server.spawn(*services["worker"]["command"])
    own_server.start(web, *options)

    round = own_server.researcher().launch(items=3)
    assert round.join().work({"stance": "favor"})["state"] == "finished"
    round.researcher.result(round.act("report"))
    assert ok(round.researcher.get(f"{round.path}report/"))["counts"]["judgments"] == 3


def test_the_containers_get_every_setting_and_keep_their_downloads():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    (line,) = [line for line in (ROOT / "Dockerfile").read_text().splitlines() if line.startswith("ENV ")]
    image = dict(pair.split("=") for pair in line.split()[1:])
    for name in ("web", "worker"):
        (volume,) = [volume.partition(":")[2] for volume in services[name]["volumes"]]
        assert services[name]["env_file"] == ".env"
        assert set(services[name]["environment"]) == {"DATABASE_URL", "REDIS_URL", "STANDPOINT_DATA"}
        assert services[name]["environment"]["STANDPOINT_DATA"] == volume
        assert image["HF_HOME"].startswith(f"{volume}/")


@pytest.mark.parametrize(
    ("command", "environment", "cause"),
    [
        (["worker", "--jobs", "0", "--long-jobs", "0"], {}, "one of them at least 1"),
        (["token", "no spaces"], {}, "cannot be a name"),
        (["serve", "--port", "70000"], {}, "a port is a number"),
        (["token", "ada"], {"PUBLIC_URL": "example.org"}, "PUBLIC_URL must look like"),
        (["token", "ada"], {"DATABASE_URL": "mysql://localhost/x"}, "DATABASE_URL must look like"),
        (["token", "ada"], {"DATABASE_URL": "postgresql://127.0.0.1:{port}/x"}, "cannot be reached"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, command, environment, cause):
    environment = {name: value.format(port=free_port()) for name, value in environment.items()}
    done = subprocess.run(
        [*MANAGE, *command],
        env={"STANDPOINT_DATA": str(tmp_path), **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert done.stdout == ""


def test_web_processes_start_without_the_numeric_stack(tmp_path):
    script = """
import sys, standpoint.wsgi
from django.urls import get_resolver
from studies.kinds import kinds
from studies.answering.admission import admission
get_resolver().check(), kinds(), admission()
print(*sorted({"matplotlib", "numpy", "pandas", "pyarrow", "scipy", "sklearn", "torch"} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env={"STANDPOINT_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr
