from urllib.parse import urlencode

from studies.models import Assignment
from tests.studies.images.made import send_images
from tests.support.clients import ok
from tests.support.in_process import round_of


class Team:
    """A round with invited coders, who have all joined. They are known by their names."""

    def __init__(
        self, api, kind="stance", items=6, names=("Ann", "Bob", "Cy"), study=None, images=None, **round
    ):
        round = {"slug": "main", "kind": kind, "judgments_per_unit": len(names), **round}
        slug = api.create(round, items=items, **{"recruitment": {"source": "invitation"}, **(study or {})})
        if images:
            api.result(send_images(api, slug, images))
        self.api, self.round = api, api.open(slug, "main")
        ok(api.post(f"studies/{slug}/recruits/", json={"names": list(names)}))
        self.invited = {one.identifier: one for one in round_of(self.round).study.recruits.all()}
        self.people = {name: self.round.join(invitation=self.invited[name].secret) for name in names}
        for person in self.people.values():
            person.next()

    def __getitem__(self, name):
        return self.people[name]

    def code(self, name, *values):
        given = iter(values)
        self[name].work(lambda _: _value(next(given)), most=len(values))

    def screen(self, name, item):
        theirs = Assignment.objects.filter(enrolment__participant__pseudonym=self[name].pseudonym)
        return {"id": theirs.get(unit__items=[item], purpose="work").pk}

    def answer(self, name, item, value=None, **fields):
        return ok(self[name].answer(self.screen(name, item), _value(value), **fields))

    def mark(self, name, item, note=""):
        return self[name].put(f"work/assignments/{self.screen(name, item)['id']}/mark/", json={"note": note})

    def page(self, name, page, **query):
        return (
            f"/join/{self.round.code}/{page}/?{urlencode({'invitation': self.invited[name].secret, **query})}"
        )

    def open(self, **choice):
        return self.api.post(f"{self.round.path}discussion/", json=choice)


def _value(said):
    return {"stance": said} if isinstance(said, str) else said
