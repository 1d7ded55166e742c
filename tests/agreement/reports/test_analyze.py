"""The analyze command, on files as people have them."""

import csv
import json
import os
import re
import subprocess
from random import Random
from xml.etree import ElementTree

import pytest
from pytest import approx

from studies.errors import Refusal
from tests.agreement.reports.made import analyze, analyzed, saved
from tests.agreement.stats.checks import by_item, long_table, value
from tests.support.server import MANAGE

AWKWARD = ["$x^$", "=1+1", "<b>50% & #1b1d23</b>"]


@pytest.fixture
def units(tmp_path):
    """Saves units such as "F F -" as a long table."""

    def save(*units):
        rows = zip(*long_table(*units), strict=True)
        return saved(tmp_path / "units.csv", [{"item": i, "annotator": a, "label": v} for i, a, v in rows])

    return save


@pytest.fixture
def crowd(tmp_path):
    """Two groups of six and one of two, whose labels would be formulas or markup if they could."""
    rng, teams = Random(0), ["north"] * 6 + ["south"] * 6 + ["rare"] * 2 + ["west"] * 5
    rows = [
        {"item": f"{item:03}", "annotator": f"p{person}", "team": team}
        | {"label": AWKWARD[item % 3] if rng.random() < 0.8 else rng.choice(AWKWARD)}
        for item in range(12)
        for person, team in enumerate(teams)
    ]
    return saved(tmp_path / "crowd.csv", rows)


def test_it_needs_no_database_and_keeps_progress_off_the_result(units, tmp_path):
    data = tmp_path / "data"
    environment = {**os.environ, "STANDPOINT_DATA": str(data), "DATABASE_URL": ""}
    command = [*MANAGE, "analyze", units("F F -", "A A A", "N - N"), "--kind", "labels", "--json", "-v", "2"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    report = json.loads(done.stdout)
    assert value(report, "krippendorff_alpha") == 1
    assert report["counts"] == {"items": 3, "annotators": 3, "judgments": 7}
    assert {"items", "topics", "groups", "warnings"} <= report.keys()
    assert "Measuring agreement" in done.stderr
    assert not list(data.iterdir())


def test_the_summary_opens_with_the_verdict(crowd):
    summary, _ = analyze(crowd, "--by", "team")
    assert summary.startswith("How the file was read. ")
    assert summary.split("\n\n")[1].startswith("Annotators agree too little")
    assert (
        summary.index("Share of the answers")
        < summary.index("What would help")
        < summary.index("All measures")
    )
    assert "Cohen’s κ is undefined" in summary
    assert "We collected 228 judgments of 12 items from 19 annotators" in summary


def test_texts_cannot_steer_the_terminal(units):
    assert "\x1b" not in analyze(units("\x1b[2J \x1b[2J", "a \x1b[2J", "a a"), "--encoding", "utf-8")[0]


def test_one_label_only(units):
    path = units(*["favor favor"] * 12)
    report = analyzed(path)
    assert report["measures"]["fleiss_kappa"]["undefined"]
    assert value(report, "percent_agreement") == 1
    assert "α (nominal) was undefined" in report["methods"]
    assert "Fleiss’ κ; Cohen’s κ; Scott’s π; Bennett’s S; Gwet’s AC1 are undefined" in analyze(path)[0]


def test_no_shared_items(units):
    assert analyzed(units("F -", "- F", "A -"))["measures"]["krippendorff_alpha"]["undefined"]


def test_many_values(units):
    path = units(*(f"{n / 10} {n / 10 + 0.05:.2f}" for n in range(1200)))
    report = analyzed(path, "--level", "interval")
    assert value(report, "krippendorff_alpha") == approx(1, abs=1e-5)
    assert by_item(report["items"])["i010"]["mean"] == approx(1.025)


def test_an_unfinished_design(tmp_path):
    shown = dict(zip(("item1", "item2", "item3"), ("007", "NA", "1234567890123456789"), strict=True))
    path = saved(tmp_path / "bws.csv", [shown | {"best": "007", "worst": "NA"}] * 2)
    items = saved(
        tmp_path / "items.csv", [{"id": key, "text": "Text"} for key in (*shown.values(), "unseen")]
    )
    scores = {row["item"]: row["counting_score"] for row in analyzed(path, "--items", items)["items"]}
    assert scores == {"007": 1, "NA": -1, "1234567890123456789": 0, "unseen": None}


def test_columns_can_be_named(tmp_path):
    rows = [{"was": f"t{n // 2}", "wer": "ab"[n % 2], "wie": "xy"[n // 4]} for n in range(8)]
    path = saved(tmp_path / "odd.csv", rows)
    with pytest.raises(Refusal, match=r"(?s)'was', 'wer', 'wie'.*--column"):
        analyze(path)
    report = analyzed(path, "--column", "item=was", "--column", "annotator=wer", "--column", "label=wie")
    assert (value(report, "cohen_kappa"), report["counts"]["items"]) == (1, 4)


def test_words_on_a_scale_take_their_order(units):
    words = ("low mid", "mid mid", "high mid", "low low", "high high")
    with pytest.raises(Refusal, match="--labels"):
        analyze(units("meh okay", "okay wow"), "--level", "ordinal")
    worded = analyzed(units(*words), "--level", "ordinal", "--labels", "low,mid,high")
    numbered = analyzed(units("1 2", "2 2", "3 2", "1 1", "3 3"), "--level", "ordinal")
    assert (
        worded["measures"]
        == numbered["measures"]
        == analyzed(units(*words), "--level", "ordinal")["measures"]
    )


def test_further_questions_are_crossed(tmp_path):
    rows = [
        {"item": item, "annotator": who, "stance": "FA"[item % 2], "tone": "+~"[(item + (item < who)) % 2]}
        for item in range(12)
        for who in range(3)
    ]
    report = analyzed(saved(tmp_path / "two.csv", rows))
    assert list(report["questions"]) == ["stance", "tone"]
    assert sum(map(sum, report["cross_tables"][0]["answers"])) == 36


def test_the_seed_moves_intervals_and_no_value(crowd):
    first, again, other = (analyzed(crowd, "--seed", seed)["measures"]["fleiss_kappa"] for seed in (1, 1, 2))
    assert first == again
    assert first["value"] == other["value"]
    assert first["low"] != other["low"]


def test_small_groups_stay_with_the_researcher(crowd):
    own = analyzed(crowd, "--by", "team")
    assert list(own["groups"]) == ["north", "rare", "south", "west"]
    assert "--share" in own["warnings"][-1]
    assert "rare" not in own["methods"]
    shared = analyzed(crowd, "--by", "team", "--share")
    assert list(shared["groups"]) == ["north", "south"]
    assert "rare" not in json.dumps(shared)


def test_a_group_spelled_in_two_ways_is_one_group(units, tmp_path):
    teams = {"p00": "North", "p01": " north", "p02": "North", "p03": ""}
    people = saved(tmp_path / "people.csv", [{"Worker ID": who, "Team": team} for who, team in teams.items()])
    report = analyzed(units("F F A A F"), "--participants", people, "--by", "team")
    assert {name: group["counts"]["annotators"] for name, group in report["groups"].items()} == {"North": 3}
    assert "Annotators that people.csv lacks: 1 ('p04')." in report["warnings"]


def test_html_and_exports_keep_text_as_text(crowd, tmp_path):
    page, folder = tmp_path / "report.html", tmp_path / "out"
    analyze(crowd, "--by", "team", "--html", page, "--export", folder)
    html = page.read_text("utf-8")
    assert "&lt;b&gt;50% &amp; #1b1d23" in html
    assert not re.search(r"<script|<b>|>rare<", html)
    assert {link[:5] for link in re.findall(r'(?:href|src|srcset)="([^#"][^"]*)"', html)} == {"data:"}

    assert (folder / "confusion.pdf").read_bytes().startswith(b"%PDF")
    picture = ElementTree.parse(folder / "distribution.svg")
    assert set(AWKWARD) <= {text.text for text in picture.iterfind(".//{*}text")}
    with (folder / "items.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["item"], row["label"]) for row in rows[:2]] == [("000", "$x^$"), ("001", "'=1+1")]
    latex = (folder / "labels.tex").read_text("utf-8")
    assert r"\$x\textasciicircum{}\$ & " in latex
    assert r"\textless{}b\textgreater{}50\% \& \#1b1d23" in latex
    assert r"$\alpha$" in latex
    assert not any(b"rare" in path.read_bytes() for path in folder.glob("*.csv"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--kind", "bws"], "best"),
        (["--kind", "agreement"], r"row \d"),
        (["--by", "age"], "no column 'age'.*team"),
        (["--participants", "OTHER"], "--by"),
        (["--participants", "OTHER", "--by", "age"], "none of the annotators"),
        (["--participants", "FILE", "--by", "age"], "needs a column 'age'"),
        (["--participants", "FILE", "--by", "label"], "listed again"),
        (["--items", "missing.csv"], "missing.csv cannot be read"),
        (["--with", "FILE"], "no score to correlate"),
        (["--column", "item"], "ROLE=NAME"),
        (["--column", "colour=team"], "The roles are"),
        (["--labels", "a,b"], "not one of the labels"),
        (["--seed", "-1"], "seed"),
        (["--threshold", "nan"], "threshold"),
        (["--html", "FILE"], "overwrite"),
        (["--export", "FOLDER"], "overwrite"),
        (["--json", "--html"], "both"),
    ],
)
def test_bad_input_names_its_cause(crowd, tmp_path, options, message):
    other = saved(tmp_path / "other.csv", [{"annotator": "nobody", "age": "30"}])
    paths, before = {"FILE": crowd, "OTHER": other, "FOLDER": tmp_path}, crowd.read_bytes()
    with pytest.raises(Refusal, match=message):
        analyze(crowd, *(paths.get(option, option) for option in options))
    assert crowd.read_bytes() == before


def test_polis_comments_as_the_file_of_items_leave_out_the_rejected(tmp_path):
    (tmp_path / "votes.csv").write_text("comment-id,voter-id,vote\n0,1,1\n0,2,-1\n1,1,1\n1,2,1\n")
    (tmp_path / "comments.csv").write_text("comment-id,moderated,comment-body\n0,1,Ban cars\n1,-1,Spam\n")
    files = (tmp_path / "votes.csv", "--items", tmp_path / "comments.csv")
    report = analyzed(*files)
    assert [(row["item"], row["judgments"]) for row in report["items"]] == [("0", 2)]
    assert not any("still counted" in one for one in report["warnings"])
    assert analyzed(*files, "--keep-all")["counts"]["judgments"] == 4
