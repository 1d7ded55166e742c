"""What is installed, and what the command says of itself."""

import re
import tomllib
from pathlib import Path

import pytest
from django.core.management import get_commands
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from standpoint import __version__, cli

ROOT = Path(__file__).parents[2]


@pytest.fixture
def standpoint(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
        monkeypatch.setattr("sys.argv", ["standpoint", *arguments])
        cli.main()
        return capsys.readouterr().out

    return run


def requirements(name):
    lines = (ROOT / name).read_text().splitlines()
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


@pytest.mark.parametrize("arguments", [[], ["--help"], ["-h"], ["help"]])
def test_the_help_lists_our_commands_and_no_others(standpoint, arguments):
    listed = re.findall(r"^  (\S+) +\w", standpoint(*arguments), re.MULTILINE)
    assert sorted(listed) == sorted(name for name, app in get_commands().items() if (ROOT / app).is_dir())


@pytest.mark.parametrize("arguments", [["--version"], ["version"], ["backup", "--version"]])
def test_the_version_is_ours_and_not_djangos(standpoint, arguments):
    assert standpoint(*arguments) == f"Standpoint {__version__}\n"


def test_djangos_commands_are_still_there(standpoint):
    assert {"migrate", "makemigrations", "shell"} <= set(standpoint("help", "--commands").split())
    assert "usage: standpoint migrate" in standpoint("help", "migrate")
    assert "no issues" in standpoint("check")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["analyse", "labels.csv"], "Did you mean `analyze`? "),
        (["help", "sever"], "Did you mean `serve`? "),
        (["start"], ""),
    ],
)
def test_a_mistyped_command_gets_one_line(standpoint, arguments, hint):
    with pytest.raises(SystemExit) as stopped:
        standpoint(*arguments)
    assert stopped.value.code.startswith("Error: There is no command")
    assert stopped.value.code.endswith(f"”. {hint}`standpoint --help` lists them.")


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    wanted = requirements("requirements.txt") + [Requirement(one) for some in extras.values() for one in some]
    pins = requirements("constraints.txt")
    assert all(re.fullmatch(r"==[^+]+", str(pin.specifier)) for pin in pins), "no address, no local build"
    here = {pin.name: str(pin.specifier)[2:] for pin in pins if not pin.marker or pin.marker.evaluate()}
    for one in wanted:
        if not one.marker or one.marker.evaluate():
            version = here.get(canonicalize_name(one.name))
            assert version and version in one.specifier, f"Run scripts/pin for {one}"
