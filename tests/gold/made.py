import csv
import io
from random import Random

from studies.kinds.respondents import Respondent
from studies.models import Participant
from studies.simulation.actions import simulate_participant
from tests.support.clients import ok
from tests.support.in_process import round_of


def vote(round, *people, **attributes):
    """Each person is a list of values (or stances) for the items in order, or a function of the assignment."""
    joined = []
    for said in people:
        person = round.join(**attributes)
        if callable(said):
            person.work(said)
        else:
            values = iter([value if isinstance(value, dict) else {"stance": value} for value in said])
            person.work(lambda _, values=values: next(values), most=len(said))
        joined.append(person)
    return joined


def simulate(round, people):
    for number in range(people):
        simulate_participant(round_of(round), Respondent(Random(number)))


class Released:
    def __init__(self, api, study, response=None, **options):
        self.api = api
        self.number = api.result(response or api.post(f"studies/{study}/releases/", json=options))["number"]
        self.path = f"studies/{study}/releases/{self.number}/"
        self.record = api.get(self.path).json()

    def file(self, name):
        response = self.api.get(self.path + name)
        assert response.status_code == 200, response.text
        return response.content

    def rows(self, name="main.csv"):
        return list(csv.DictReader(io.StringIO(self.file(name).decode(), newline="")))

    def column(self, column, name="main.csv"):
        return {row["item"]: row[column] for row in self.rows(name)}


def release(round, **options):
    return Released(round.researcher, round.study, **options)


def span(text, quote, target="parking", stance="against"):
    start = text.index(quote)
    return {"start": start, "end": start + len(quote), "quote": quote, "target": target, "stance": stance}


def look(round, item):
    return ok(round.researcher.get(f"{round.path}curation/item/", params={"id": item}))


def decide(round, item, action, by=None, **fields):
    body = {"item": item, "action": action, **fields}
    return (by or round.researcher).post(f"{round.path}curation/decisions/", json=body)


def rule(round, **chosen):
    return round.researcher.put(f"{round.path}curation/", json=chosen)


def disputes(round, show="open"):
    return ok(round.researcher.get(f"{round.path}curation/disputes/", params={"show": show}))["results"]


def participant(person):
    return Participant.objects.get(pseudonym=person.pseudonym)
