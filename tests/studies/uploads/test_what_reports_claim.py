"""What the report of an imported round may say, given what its file held."""

from agreement.reports import queries as reports
from agreement.reports import tasks as refreshing
from studies.models import Round


def worsening(names=("ann", "bo")):
    """Two coders agree on the first half of the file, and on nothing after it."""
    return [
        {"item": f"i{item:02}", "annotator": who, "label": "ab"[(item + place * (item >= 30)) % 2]}
        for item in range(60)
        for place, who in enumerate(names)
    ]


def codes(report):
    return {one["code"] for one in report["verdict"]["advice"]}


def test_the_order_of_rows_is_no_time(desk):
    desk.take(worsening())
    report = desk.report()
    assert (report["over_time"], report["drift"]) == ([], None)
    assert "drift" not in codes(report)


def test_times_in_the_file_show_drift(desk):
    desk.take(
        [row | {"time": f"2024-05-01T{10 + at // 60}:{at % 60:02}:00"} for at, row in enumerate(worsening())]
    )
    assert "drift" in codes(desk.report())


def test_new_methods_outdate_a_stored_report(desk, monkeypatch):
    desk.take(worsening())
    desk.report()
    round = Round.objects.get(slug="pilot")
    monkeypatch.setattr(refreshing, "_pause", lambda seconds: refreshing.timedelta(0))
    assert refreshing.refresh_report(round) is None
    monkeypatch.setattr(reports, "METHODS", reports.METHODS + 1)
    assert refreshing.refresh_report(round) is not None


def test_numbered_answers_are_nobody_s(desk):
    desk.take(worsening(("unnamed 1", "unnamed 2")))
    report = desk.report()
    assert (report["annotators"], report["counts"]["annotators"]) == ([], None)
    page = desk.api.get(f"{desk.path}rounds/pilot/report.html").text
    assert "Krippendorff" in page
    assert "unnamed" not in page
