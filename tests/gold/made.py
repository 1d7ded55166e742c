import csv
import io
from random import Random

from studies.respondents import Respondent
from studies.simulation import simulate_participant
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
