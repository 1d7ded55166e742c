"""A large order goes out in batches, and whatever becomes of one of them, nobody is paid twice."""

from datetime import timedelta

import pytest
from django.utils import timezone

from crowd.models import Order, Payment, Recruit
from crowd.prolific import client, payments
from standpoint.backups.irreversible import stop_spending
from studies.models import Job
from tests.crowd.desk import BONUS
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs
from tests.support.prolific import TOKEN


def crowd_of(desk, size):
    """People who completed and have withdrawn since, which takes one row each."""
    desk.draft().spend(action="publish")
    ids = [desk.prolific.submit(desk.remote)["PROLIFIC_PID"] for _ in range(size)]
    study = Order.objects.get().study
    Recruit.objects.bulk_create(
        Recruit(study=study, source="prolific", identifier=id, withdrawn=True, earned=True) for id in ids
    )
    desk.follow()
    return ids


@pytest.fixture
def five(desk, monkeypatch):
    monkeypatch.setitem(payments.LARGEST_BATCH, "bonus", 2)
    return crowd_of(desk, 5)


def states(order):
    return list(order["payment_states"].values())


def test_orders_keep_to_prolifics_sizes(desk, prolific):
    ids = crowd_of(desk, 1001)
    assert desk.spend(action="approve")["state"] == desk.spend(**BONUS)["state"] == "done"
    assert (prolific.calls("/bulk-approve/"), prolific.calls("/pay/")) == (2, 6)
    assert (prolific.approvals, prolific.bonuses) == (dict.fromkeys(ids, 1), dict.fromkeys(ids, 105))


@pytest.mark.parametrize(("path", "trouble"), [("/pay/", 429), ("/bonus-payments/", 400)])
def test_after_a_refused_batch_the_rest_can_be_ordered(desk, prolific, five, signed_in, path, trouble):
    prolific.trouble[path] = [None, trouble]
    order = desk.spend(**BONUS)
    assert (order["state"], states(order)) == ("partial", ["paid"] * 2 + ["unpaid"] * 3)
    assert "Paid: 2. Not paid: 3." in order["message"] and "Nothing was spent" not in order["message"]
    page = signed_in("ada").get(f"/studies/{desk.round.study}/recruitment/prolific/orders/{order['id']}/")
    assert page.text.count("<td>Unpaid</td>") == 3
    assert desk.spend(**BONUS)["people"] == 3
    assert prolific.bonuses == dict.fromkeys(five, 105)


@pytest.mark.parametrize(("trouble", "happened"), [("cut", True), (502, False)])
def test_only_the_batch_whose_reply_was_lost_is_in_doubt(desk, prolific, five, trouble, happened):
    prolific.trouble["/pay/"] = [None, trouble]
    order = desk.spend(**BONUS)
    assert (order["state"], states(order)) == ("unknown", ["paid", "paid", "unknown", "unknown", "unpaid"])
    assert desk.spend(**BONUS)["people"] == 1
    Order.objects.update(sent=timezone.now() - timedelta(hours=1))
    assert ok(desk.post(f"orders/{order['id']}/settle", happened=happened))["state"] == "partial"
    if not happened:
        assert desk.spend(**BONUS)["people"] == 2
    refusal(desk.post("orders", **BONUS), 409)
    assert prolific.bonuses == dict.fromkeys(five, 105)


@pytest.mark.parametrize(("path", "rest"), [("bonus-payments/", 3), ("/pay/", 1)])
def test_a_second_run_in_the_middle_of_the_second_batch(desk, prolific, five, monkeypatch, path, rest):
    send, order = client.ProlificClient._send, ok(desk.post("orders", **BONUS))
    job = desk.confirm(order)

    def overtaken(self, method, to, **request):
        if to.endswith(path) and prolific.calls(path) == 1:
            Job.objects.filter(pk=ok(job)["id"]).update(state="queued")
            run_queued_jobs()
        return send(self, method, to, **request)

    monkeypatch.setattr(client.ProlificClient, "_send", overtaken)
    desk.api.wait(job)
    assert (desk.look(order)["state"], desk.spend(**BONUS)["people"]) == ("partial", rest)
    assert prolific.bonuses == dict.fromkeys(five, 105)


def test_a_backup_from_the_middle_of_an_order_leaves_every_later_batch_in_doubt(desk, five):
    order = desk.spend(**BONUS)
    Order.objects.filter(pk=order["id"]).update(state="sent")
    Payment.objects.filter(recruit__identifier__in=five[2:]).update(paid=False, unsent=True)
    stop_spending()
    ok(desk.api.put(desk.path, json={"token": TOKEN}))
    assert states(desk.look(order)) == ["paid"] * 2 + ["unknown"] * 3
    assert ok(desk.post(f"orders/{order['id']}/settle", happened=True))["state"] == "done"
    refusal(desk.post("orders", **BONUS), 409)
