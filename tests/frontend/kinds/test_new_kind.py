"""A kind is one Python module, one ES module and a line in the settings."""

import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.frontend.annotator import TEXTS, expect_finished, expect_heading, expect_three_round_trips, press
from tests.gold.made import release
from tests.paths import ROOT
from tests.support.clients import ok
from tests.support.server import Server

NEW = Path(__file__).with_name("new_kind")


@pytest.fixture
def extended(tmp_path, monkeypatch):
    """A server that runs a copy of the source, with the new kind added."""
    source = tmp_path / "source"
    for package in ROOT.glob("*/__init__.py"):
        shutil.copytree(package.parent, source / package.parent.name)
    shutil.copy(ROOT / "manage.py", source)

    shutil.copy(NEW / "irony.py", source / "annotate")
    shutil.copy(NEW / "irony.js", source / "frontend/static/standpoint/kinds")
    with (source / "standpoint/settings.py").open("a") as settings:
        settings.write('STANDPOINT_KINDS.append("annotate.irony.Irony")\n')

    monkeypatch.chdir(source)
    monkeypatch.setattr("tests.support.server.MANAGE", [sys.executable, str(source / "manage.py")])
    with Server(tmp_path, PYTHONPATH=str(source)) as server:
        server.start()
        yield server


def test_a_new_kind_goes_from_the_browser_to_a_report_and_a_release(extended, desktop, axe):
    api = extended.researcher()
    round = api.launch("irony", [{"text": text} for text in TEXTS[:2]], judgments_per_unit=2)
    expect_three_round_trips(desktop, round.url)
    expect_heading(desktop, "How is this meant?")
    axe(desktop)
    press(desktop, "i", "l")
    expect_finished(desktop)
    round.join().work(lambda screen: {"reading": "ironic" if screen["items"][0]["id"] == "1" else "literal"})

    api.result(round.act("report"))
    assert ok(api.get(f"{round.path}report/"))["measures"]["krippendorff_alpha"]["value"] == 1
    desktop.goto(extended.sign_in_link())
    desktop.goto(f"{extended.url}/{round.path}report/")
    expect(desktop.get_by_role("main")).to_contain_text("Ironic")
    assert release(round).column("label") == {"1": "ironic", "2": "literal"}
