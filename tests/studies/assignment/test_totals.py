"""The totals behind a round's progress are what a count of its rows gives, whoever wrote them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib import import_module

import pytest
from django.db import connection, connections, transaction
from django.db.models import F

from studies.db.cursor import read
from studies.models import Assignment, Quota, Round
from studies.rounds import progress
from tests.studies.assignment.test_surplus import rule
from tests.support.clients import ok
from tests.support.in_process import round_of

FAVOR = {"stance": "favor"}
CHECKS = {"share": 1, "units": [{"texts": "Pick favor.", "expected": FAVOR, "attention": True}]}


def counted(round):
    """The figures that triggers keep, from the rows themselves."""
    rows = list(Assignment.objects.filter(enrolment__round=round).select_related("enrolment__participant"))
    judgments = [row for row in rows if (row.state, row.purpose) == ("answered", "work")]
    included = [row for row in judgments if not row.enrolment.participant.exclusion]
    return {
        "needed": sum(quota.places + quota.reserve for quota in round.quotas.all()),
        "waived": sum(quota.waived for quota in round.quotas.all()),
        "answered": sum(not row.surplus for row in included),
        "surplus": sum(row.surplus for row in included),
        "excluded": len(judgments) - len(included),
        "skipped": sum(row.state == "skipped" for row in rows),
        "contributors": len({row.enrolment_id for row in included if not row.surplus}),
    }


def checked(round):
    figures = asdict(progress.measure_progress([round])[round.pk])
    assert figures == figures | counted(round)
    return figures


def test_they_follow_a_round_through_its_life(api):
    opened = api.launch(items=4, judgments_per_unit=2, checks=CHECKS)
    round, study = round_of(opened), f"studies/{opened.study}/"
    ann, ben, cem = (opened.join() for _ in range(3))
    held = ann.held()
    ann.work(FAVOR)
    ben.work(FAVOR)
    assert checked(round)["answered"] == 8

    work = Assignment.objects.filter(pk__in=[one["id"] for one in held], purpose="work").values("id")
    ok(ann.answer(work[0], {"stance": "against"}))
    ok(ann.answer(work[1], skip="Unclear"))
    assert checked(round)["skipped"] == 1
    ok(opened.act("waived"))
    assert checked(round)["waived"] == 1
    ok(api.delete(f"{opened.path}waived/"))

    rule(opened, ben, "exclude")
    assert checked(round)["excluded"] == 4
    cem.work(FAVOR)
    rule(opened, ben, "reinstate")
    assert checked(round)["surplus"] == 3
    ok(api.post(f"{study}participants/{cem.pseudonym}/withdraw/", json={"confirm": cem.pseudonym}))
    assert checked(round)["surplus"] == 0
    ok(api.post(f"{study}items/remove/", json={"ids": ["i0"]}))
    assert checked(round)["needed"] == 6

    Round.objects.all().delete()
    assert not read("SELECT 1 FROM studies_enrolment_totals UNION SELECT 1 FROM studies_round_totals", [])


def test_an_upgrade_counts_what_is_there(api):
    opened, migration = api.launch(), import_module("studies.migrations.0014_totals")
    migration.drop_totals(None, connection.schema_editor())
    opened.join().work(FAVOR, most=2)
    migration.keep_totals(None, connection.schema_editor())
    opened.join().work(FAVOR, most=3)
    assert checked(round_of(opened))["answered"] == 5


def test_many_reasons_for_skipping_may_lag_and_say_so_but_not_beyond_a_withdrawal(
    api, signed_in, monkeypatch
):
    monkeypatch.setattr(progress, "MANY_REASONS", 1)
    opened, browser = api.launch(), signed_in("ada")
    ann, ben = opened.join(), opened.join()

    def box():
        return browser.get(f"/{opened.path}progress/").text

    ok(ann.answer(ann.held()[0], skip="Private"))
    assert "Private" in box() and "once a minute" not in box()
    for one in ben.held()[:2]:
        ok(ben.answer(one, skip="Unclear"))
    assert "Private" in box() and "once a minute" in box()
    ok(
        api.post(
            f"studies/{opened.study}/participants/{ann.pseudonym}/withdraw/", json={"confirm": ann.pseudonym}
        )
    )
    assert "Private" not in box() and "Unclear" in box()


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time.")
def test_no_writer_waits_for_a_total(transactional_db, api):
    round = round_of(api.launch())
    first, second = round.quotas.values_list("pk", flat=True)[:2]

    def widen(quota):
        Quota.objects.filter(pk=quota).update(places=F("places") + 1)

    with ThreadPoolExecutor(1) as other, transaction.atomic():
        widen(first)
        other.submit(widen, second).result(10)
        other.submit(connections.close_all).result()
    assert checked(round)["needed"] == 20
    widen(first)
    assert read("SELECT places FROM studies_round_totals", []) == [(21,)]
