"""Studies with a release to learn from, answered by simulated annotators."""

from tests.support.clients import ok


def items_of(rows):
    return [{name: cell for name, cell in row.items() if name != "label"} for row in rows]


class Lab:
    def __init__(self, round):
        self.api, self.study, self.round = round.researcher, round.study, round
        self.path = f"studies/{self.study}/"

    @classmethod
    def labelled(cls, api, rows, unlabelled=(), release=None, answer=None, **round):
        """One annotator gives each row its `label`, or else what `answer` makes of the row."""
        lab = cls(api.launch(items=items_of(rows), judgments_per_unit=1, **round))
        answers = {row["item"]: answer(row) if answer else {"stance": row["label"]} for row in rows}
        lab.round.join().work(lambda assignment: answers[assignment["items"][0]["id"]])
        if unlabelled:
            api.result(api.upload(lab.study, items_of(unlabelled)))
        return lab.release(**(release or {}))

    def release(self, **options):
        self.api.result(self.api.post(self.path + "releases/", json=options))
        return self

    def start(self, **options):
        return self.api.post(self.path + "models/", json={"evaluation": {"folds": 2}, **options})

    def train(self, **options):
        """The path of the trained model."""
        return f"{self.path}models/{self.api.result(self.start(**options))['model']}/"

    def get(self, path):
        return ok(self.api.get(path))

    def predict(self, model, *rows):
        return ok(self.api.post(model + "predict/", json={"rows": rows}))

    def add(self, route, name, content):
        return self.api.post(f"{self.path}{route}/", files={"file": (name, content)})
