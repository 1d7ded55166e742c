"""A study with something behind every route. A new kind of id in a path goes into `Scene.parts`."""

from urllib.parse import urlencode, urlsplit

from django.urls import resolve, reverse

from accounts.actions import ensure_researcher, sign_in_path
from classifiers.active.curve import learning_curve
from classifiers.models import Retraining
from crowd.models import Order
from studies.images.encoding import encode_image
from studies.models import Assignment, Study
from tests.classifiers.lab import items_of
from tests.classifiers.made import stance_rows
from tests.studies.web.scene import picture
from tests.support.clients import as_csv, ok
from tests.support.in_process import researcher, round_of
from tests.support.steps import pass_steps

REMARK = {"key": "remark", "type": "text", "required": False}
LABEL = {"slug": "label", "kind": "stance", "judgments_per_unit": 9, "settings": {"questions": [REMARK]}}
LABEL["active_learning"] = {}
IDEAS = {"slug": "ideas", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 1}}
AGAIN = {"slug": "again", "kind": "stance"}
DRAWN = {"slug": "drawn", "kind": "stance", "sample": {"size": 10}}
RANK = {"slug": "rank", "kind": "bws", "settings": {"design": "adaptive"}}


class Scene:
    """Its slug is in all its texts. A larger `size` gives it more of everything."""

    def __init__(self, owner, slug, size):
        self.api, self.owner, self.slug, self.path = researcher(owner), owner, slug, f"studies/{slug}/"
        rows = [row | {"text": f"{row['text']} {slug}"} for row in stance_rows(6 * size + 6)]
        self.labels = {row["item"]: row["label"] for row in rows}
        drafts = [{"slug": f"draft-{n}", "kind": "agreement"} for n in range(size)]
        document = {"slug": slug, "title": slug, "consent": {"text": f"Agree to {slug}?"}}
        self.api.create(LABEL, IDEAS, RANK, AGAIN, DRAWN, *drafts, items=items_of(rows), **document)
        self.study = Study.objects.get(slug=slug)
        self.round, self.ideas = self.api.open(slug, "label"), self.api.open(slug, "ideas")
        self.api.open(slug, "rank")
        self.api.open(slug, "again")
        self.parts = {"study": slug, "round": "label", "code": self.round.code, "step": "consent"}
        self.parts["template"] = "tweet-stance"
        for n in range(size):
            self._add_people(f"{slug}{n}")
            self._add_belongings(f"{slug}{n}")
        self._add_discussion()
        self._enter(self.api.open(slug, "drawn")).work({"stance": "none"}, most=5)
        self._add_results(size)

    def post(self, path, **request):
        return ok(self.api.post(self.path + path, **request))

    def _enter(self, round):
        pass_steps(person := round.join())
        return person

    def _add_people(self, name):
        for _ in range(2):
            self._enter(self.round).work(lambda unit: {"stance": self.labels[unit["items"][0]["id"]]})
        self._enter(self.ideas).work({"assertions": [{"text": f"More room for {name}, please."}]})
        ok(self._enter(self.round).post("work/withdraw/"))
        self.participant = person = self._enter(self.round)
        ok(person.answer(person.held()[0], skip=f"Unclear to {name}"))
        person.work({"stance": "none", "remark": name}, most=3)
        self.parts["assignment"], self.parts["participant"] = person.held()[0]["id"], person.pseudonym
        self._add_image(person.held()[0]["items"][0]["id"])
        note = {"text": name, "assignment": self.parts["assignment"]}
        self.parts["note"] = ok(person.post("work/notes/", json=note))["id"]

    def _add_image(self, key):
        """Put in place by hand, since no upload changes an item that a round has taken."""
        content, width, height, _ = encode_image(picture())
        self.parts["image"] = code = self.study.item_images.create(content=content).code
        file = {"code": code, "width": width, "height": height}
        self.study.items.filter(key=key).update(image="lane.png", image_file=file)

    def _add_discussion(self):
        """The participant turns out to be an invited coder, and the item that they hold is opened."""
        person = self.study.participants.get(pseudonym=self.participant.pseudonym)
        self.coder = self.study.recruits.create(source="invitation", identifier="Coder", participant=person)
        theirs = Assignment.objects.filter(enrolment__participant=person)
        self.answered = theirs.filter(state="answered").first().pk
        [self.discussed] = theirs.get(pk=self.parts["assignment"]).unit.items
        ok(self.participant.put(f"work/assignments/{self.answered}/mark/", json={"note": self.slug}))
        self.post("rounds/label/discussion/", json={"ids": [self.discussed]})

    def _add_belongings(self, name):
        link = self.post("members/", json={"name": name})["invitation_url"]
        self.invitation, self.parts["name"] = resolve(urlsplit(link).path).kwargs, name
        self.parts["token"] = ok(self.api.post("account/tokens/", json={"name": name}))["id"]
        self.post("images/", files={"file": (f"{name}.png", picture())})
        file = {"file": (f"{name}.csv", as_csv([{"id": name, "text": name, "term": name}]))}
        self.parts["upload"] = self.post("uploads/", files=file)["id"]
        self.parts["resource"] = self.post("lexicons/", files=file)["id"]
        self.reference = self.post("references/", files=file)["id"]
        self.parts["recruit"] = self.study.recruits.create(source="invitation", identifier=name).pk
        order = {"action": "publish", "people": 1, "total_cents": 100, "currency": "GBP", "reason": name}
        self.parts["order"] = Order.objects.create(study=self.study, state="failed", **order).pk

    def _add_results(self, size):
        def result(path, **body):
            return self.api.result(self.api.post(self.path + path, json=body))

        result("rounds/label/report/")
        result("rounds/label/forecast/")
        result("rounds/label/comparison/", other="again")
        result("rounds/draft-0/dry-run/")
        for _ in range(size + 1):
            number = result("releases/", rounds=["label"])["number"]
        self.api.result(self.api.upload(self.slug, [{"text": f"Later {self.slug} {n}"} for n in range(size)]))
        for _ in range(size):
            model = result("models/", model="maxent", evaluation={"folds": 2})["model"]
            self.parts["annotator"] = result("rounds/label/model-annotators/", model=f"trained:{model}")[
                "annotator"
            ]
        self.parts["labeller"] = result(f"models/{model}/labels/")["labeller"]
        truth = ["favor", "against"] * 5
        trainings = [
            Retraining(round=round_of(self.round), examples=n, placed=0, predictions=truth) for n in (9, 20)
        ]
        trainings[-1].curve = learning_curve(trainings, truth, "favor", 0)
        Retraining.objects.bulk_create(trainings)
        self.api.result(exporting := self.api.post(f"{self.path}exports/"))
        self.export = exporting.json()["id"]
        self.parts["estimate"] = result("rounds/drawn/estimates/")["id"]
        contents = ok(self.api.get(f"{self.round.path}report/contents/"))
        self.parts |= {"number": number, "other": 1, "model": model, "job": self.study.jobs.first().pk}
        self.parts |= {"table": contents["tables"][0]["key"], "chart": contents["charts"][0]["key"]}

    def parts_of(self, name):
        """What fills the route's path. Some routes give a part another meaning than the rest do."""
        special = {
            "review": {"round": "ideas"},
            "reviewed-items": {"round": "ideas"},
            "launch": {"round": "draft-0"},
            "dry-run": {"round": "draft-0"},
            "waves": {"round": "rank"},
            "round-waves": {"round": "rank"},
            **{name: {"round": "drawn"} for name in ("sample", "sample-file", "estimates", "estimate")},
            "estimate-table": {"round": "drawn", "table": "shares", "suffix": "csv"},
            "estimate-chart": {"round": "drawn", "chart": "shares", "suffix": "svg"},
            "release-file": {"name": "label.csv"},
            "report-table": {"suffix": "csv"},
            "report-chart": {"suffix": "svg"},
            "model-chart": {"chart": "confusion", "suffix": "svg"},
            "forecast-chart": {"suffix": "svg"},
            "learning-curve": {"suffix": "svg"},
            "reference": {"resource": self.reference},
            "export-file": {"job": self.export},
            "invitation": self.invitation,
            "own-answer": {"assignment": self.answered},
        }
        if name == "image":
            return {"code": self.study.images.first().code}
        if name == "sign-in-link":
            return resolve(sign_in_path(ensure_researcher(self.owner))).kwargs
        return self.parts | special.get(name.removeprefix("api:"), {})

    def query_of(self, name):
        item = {"id": next(iter(self.labels))}
        personal = {"invitation": self.coder.secret, "item": self.discussed}
        needed = {
            **dict.fromkeys(["item", "api:item-answers", "api:curated-item"], item),
            "participant": {"id": self.participant.pseudonym},
            **dict.fromkeys(
                ["coder-home", "coder-answers", "coder-image", "coder-discussion", "discussed-image"],
                personal,
            ),
            "api:discussed-image": {"item": self.discussed},
            "curate": {"item": item["id"]},
            "release-comparison": {"with": 1},
            "api:targets": {"round": "label"},
            "api:added-work": {"judgments_per_unit": 100},
        }
        return needed.get(name, {})

    def address(self, call, query=(), **instead):
        parts = self.parts_of(call.name) | instead
        lacking = set(call.parts) - parts.keys()
        assert not lacking, (
            f"{call} needs {lacking}. Make one in tests/security/scene.py, and put it in `parts`."
        )
        path = reverse(call.name, kwargs={part: parts[part] for part in call.parts})
        return f"{path}?{urlencode(self.query_of(call.name) | dict(query))}"
