"""An owner's dealings with the stand-in for Prolific."""

from tests.crowd.admission.test_way_in import CODES, FAVOR, launch
from tests.support.clients import ok
from tests.support.prolific import TOKEN

RECRUITMENT = {
    "source": "prolific",
    "codes": CODES,
    "pay": {"reward_cents": 150, "minutes": 10},
    "prolific": {
        "places": 20,
        "description": "Read comments.",
        "screen_out_cents": 15,
        "screen_out_places": 10,
    },
}
BONUS = {"action": "bonus", "reason": "Took longer", "cents": 105}


class Desk:
    """An owner with an open round and a token."""

    def __init__(self, api, prolific, **document):
        self.api, self.prolific = api, prolific
        self.round = launch(
            api, {"judgments_per_unit": 20}, items=1, **{"recruitment": RECRUITMENT, **document}
        )
        self.path = f"studies/{self.round.study}/prolific/"
        ok(api.put(self.path, json={"token": TOKEN}))

    def post(self, path, **body):
        return self.api.post(f"{self.path}{path}/", json=body)

    def draft(self):
        self.remote = self.api.result(self.post("draft"))["prolific_study"]
        return self

    def confirm(self, order):
        return self.post(f"orders/{order['id']}/confirm", total_cents=order["total_cents"])

    def spend(self, **wish):
        order = ok(self.post("orders", **wish), 201)
        self.api.wait(self.confirm(order))
        return self.look(order)

    def look(self, order):
        return ok(self.api.get(f"{self.path}orders/{order['id']}/"))

    def recruit(self, status="AWAITING REVIEW", finish=True):
        link = self.prolific.submit(self.remote, status)
        person = self.round.join(**link)
        person.id = link["PROLIFIC_PID"]
        if finish:
            person.work(FAVOR)
        return person

    def follow(self):
        return self.api.result(self.post("follow"))
