"""Invited coders, as their owner and they themselves meet Standpoint."""

from tests.support.clients import ok

FAVOR = {"stance": "favor"}


def invite(api, study, *names):
    """By name, the invitations."""
    reply = ok(api.post(f"studies/{study}/recruits/", json={"names": names}))
    return {row["identifier"]: row for row in reply["results"]}


def arrive(round, invitation):
    return round.join(invitation=invitation["link"].rpartition("=")[2])


class Crew:
    """An open round with invited coders, who arrive when they are first asked for."""

    def __init__(self, api, names="ABC", items=12, source="invitation", **round):
        round = {"slug": "main", "kind": "stance", "judgments_per_unit": 2, "order": None, **round}
        self.api, self.study = api, api.create(round, items=items, recruitment={"source": source})
        self.invitations, self.people = invite(api, self.study, *names), {}
        self.round = api.open(self.study, "main")

    def __getitem__(self, name):
        if name not in self.people:
            self.people[name] = arrive(self.round, self.invitations[name])
        return self.people[name]

    def id(self, name):
        return self.invitations[name]["id"]

    def invite(self, name):
        self.invitations |= invite(self.api, self.study, name)

    def finish(self, names):
        for name in names:
            assert self[name].work(FAVOR)["state"] == "finished"

    def items(self):
        """By name, the items that they have answered."""
        names = {person.pseudonym: name for name, person in self.people.items()}
        found = {name: set() for name in self.people}
        for answer in self.round.answers():
            if answer["annotator"] in names:
                found[names[answer["annotator"]]].update(answer["items"])
        return found

    def counts(self):
        return {name: len(items) for name, items in self.items().items()}

    def team(self):
        return ok(self.api.get(f"{self.round.path}team/"))

    def left(self):
        return {one["name"]: one["left"] for one in self.team()["coders"]}

    def edit(self, **keys):
        document = ok(self.api.get(f"studies/{self.study}/"))
        document["rounds"][0] |= keys
        return self.api.put(f"studies/{self.study}/", json=document)
