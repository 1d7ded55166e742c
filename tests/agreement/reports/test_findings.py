"""A report opens with what its reader came for."""

from agreement import stats
from agreement.display.blocks import Wording
from agreement.display.outline import make_outline, shown_blocks
from agreement.display.terminal import summary_lines
from tests.agreement.reports.made import answer, find_table, page_path, report_of

VOTES = {
    "lucky": (2, 0),
    "loved": (28, 2),
    "split": (15, 15),
    "tiny": (1, 1),
    "hated": (3, 27),
    "rare": (0, 1),
}
TEXTS = Wording({item: f"The assertion that is {item}." for item in VOTES})


def votes(given):
    rows = [
        (item, f"p{person}", "agree" if person < agree else "disagree")
        for item, (agree, disagree) in given.items()
        for person in range(agree + disagree)
    ]
    return stats.agreement_report(*zip(*rows, strict=True))


def opening(report, wording=TEXTS):
    first = make_outline(report, wording)["questions"][0]["sections"][0]
    return first, {table["key"]: table["glances"] for table in first["tables"]}


def test_opinions_open_with_three_lists_that_a_few_votes_do_not_lead():
    _, lists = opening(votes(VOTES))
    assert {key: [row["name"]["item"] for row in rows] for key, rows in lists.items()} == {
        "most-agreed": ["loved", "lucky"],
        "most-rejected": ["hated", "rare"],
        "most-divisive": ["split", "tiny"],
    }
    hated = lists["most-rejected"][0]
    assert (hated["figure"], hated["detail"]) == ("90% disagree", "74 to 97%, 30 votes")
    text = "\n".join(summary_lines(votes(VOTES), TEXTS))
    assert text.index("that is loved") < text.index("that is hated") < text.index("All measures")


def test_nothing_is_called_rejected_or_divisive_where_all_agree():
    section, lists = opening(votes({"loved": (28, 2), "lucky": (9, 1)}))
    assert list(lists) == ["most-agreed"]
    assert "No assertion has a majority against it." in section["notes"]


def test_a_page_on_opinions_sets_nobody_against_anybody():
    report = votes(VOTES)
    outline = make_outline(report, TEXTS)
    keys = {block["key"] for kind in ("table", "chart") for block in shown_blocks(outline, kind)}
    assert not keys & {"pairwise", "annotators", "similar-participants"}
    assert find_table(report, TEXTS, "annotators").count == 30


def choices(prefixes, size):
    tuples = [
        [f"{prefix}{(first + step) % size:02}" for step in (0, 1, 3)]
        for prefix in prefixes
        for first in range(size)
    ] * 3
    people = [f"p{number * 3 // len(tuples)}" for number in range(len(tuples))]
    topics = {item: item[0] for shown in tuples for item in shown}
    best, worst = ([pick(shown) for shown in tuples] for pick in (max, min))
    return stats.bws_report(tuples, best, worst, people, context=stats.Context(topics=topics))


def test_a_ranking_shows_both_its_ends():
    rows = opening(choices("a", 40))[1]["ranking"]
    assert len(rows) == 15 and rows[0]["rank"] == 1 and rows[8]["rank"] == rows[9]["rank"]
    assert (rows[0]["figure"], rows[-1]["figure"], rows[10]["after"]) == ("1.00", "−1.00", 25)


def test_items_that_never_met_are_ranked_apart():
    section, lists = opening(choices("ab", 6))
    assert [{row["name"]["item"][0] for row in rows} for rows in lists.values()] == [{"a"}, {"b"}]
    assert [rows[0]["rank"] for rows in lists.values()] == [1, 1]
    assert "cannot be compared" in section["notes"][0]


def test_labels_open_with_each_targets_shares_and_alpha():
    items = [f"i{n}" for n in range(40)]
    first = ["favor"] * 15 + ["against"] * 5 + ["favor", "against"] * 10
    second = first[:20] + ["favor"] * 10 + ["against"] * 10
    context = stats.Context(targets={item: ("Trams", "Tolls")[n >= 20] for n, item in enumerate(items)})
    report = stats.labels_report(items * 2, ["a"] * 40 + ["b"] * 40, first + second, context=context)
    rows = {row["name"]["text"]: row for row in opening(report, Wording())[1]["shares-targets"]}
    assert {key["name"]: key["share"] for key in rows["Trams"]["legend"]} == {
        "favor": "75%",
        "against": "25%",
    }
    assert (rows["Trams"]["figure"], rows["Tolls"]["figure"][:5]) == ("α 1.00", "α 0.0")
    assert next(iter(rows)) == "All items"


def test_the_page_and_the_file_fold_the_diagnostics_behind_the_findings(api, signed_in):
    round = api.launch("agreement", 8, judgments_per_unit=5)
    answer(round, [{}] * 5)
    report_of(round)
    for page in (signed_in("ada").get(page_path(round)).text, api.get(f"{round.path}report.html").text):
        assert page.index("Text number") < page.index('<details class="report-section" id="reliability">')
        assert "Pairs of participants" not in page
    assert "Text number" in api.get(f"{round.path}report/tables/most-agreed.csv").text


def test_ratings_whose_means_are_reliable_say_so():
    rows = [
        (f"i{item}", f"p{n}", str(item % 5 + n % 5 + (n * item) % 3)) for item in range(40) for n in range(20)
    ]
    report = stats.labels_report(*zip(*rows, strict=True), questions=[stats.Question(level="interval")])
    assert report["verdict"]["level"] == "unreliable"
    assert "means, of about 20 ratings each, are reliable" in report["verdict"]["headline"]


def test_noise_gets_no_number_of_answers_to_collect():
    report = votes({f"i{item}": (50 + item % 3, 50 - item % 3) for item in range(8)})
    assert not any(letter.isdigit() for one in report["verdict"]["advice"] for letter in one["text"])
