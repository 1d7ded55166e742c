"""docs/tutorial.md: its commands run."""

import csv
import re
import shlex
from pathlib import Path

from tests.paths import ROOT
from tests.support.clients import Researcher
from tests.support.steps import take_part

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
EXPORT = re.compile(r"export (\w+)=\$\((.+)\)")


def blocks(language):
    return re.findall(rf"```{language}\n(.+?)```", TUTORIAL, re.DOTALL)


def test_its_commands_lead_to_a_release_and_a_report(server, tmp_path, monkeypatch, capsys):
    def run(line):
        program, *arguments = shlex.split(line)
        assert program == "standpoint"
        return server.run(*arguments)

    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    serve, sign_in, export, analyze = "".join(blocks("sh")).splitlines()
    opening, releasing = (code.replace("http://127.0.0.1:8000", server.url) for code in blocks("python"))

    assert shlex.split(serve) == ["standpoint", "serve"], "which is what the fixture runs"
    assert "/sign-in/" in run(sign_in)
    name, command = EXPORT.fullmatch(export).groups()
    monkeypatch.setenv(name, token := run(command))
    exec(opening, script := {})
    round = Researcher(server.url, token).open(script["study"], "label")
    assert round.url in capsys.readouterr().out

    def decide(assignment):
        return {"stance": "favor" if "reactor" in assignment["items"][0]["text"] else "against"}

    for _ in range(2):
        take_part(round.join(), decide)
    exec(releasing, script)
    with Path("gold.csv").open(encoding="utf-8") as file:
        assert [row["label"] for row in csv.DictReader(file)].count("favor") == 3
    assert "1.00" in run(analyze)
    assert "Krippendorff" in Path("report.html").read_text(encoding="utf-8")
