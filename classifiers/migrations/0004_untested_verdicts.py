import json
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

UNTESTED = {
    "level": "unclear",
    "title": "Not tested against guessing",
    "text": "This evaluation was made before Standpoint tested models against guessing, which can beat the "
    "baseline too. Its scores stand, but its intervals may be too narrow. Evaluate the model again for a verdict.",
}


def _without_claims(result: dict[str, Any]) -> dict[str, Any]:
    if curve := result["learning_curve"]:
        curve |= {"verdict": "unclear", "advice": ""}
    if rival := result["comparison"]:
        rival["better"] = None
        if rival["mcnemar"]:
            rival["mcnemar"]["holds"] = result["method"]["name"] == "test"
    for part in result["ablation"]:
        part |= {"p": None, "matters": False}
    return result | {"verdict": UNTESTED, "guessing": {"p": None, "ruled_out": False}}


def withdraw_verdicts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The predictions were not kept, so the test cannot be made up for."""

    def rows(app: str, name: str) -> Any:
        return apps.get_model(app, name).objects.using(schema_editor.connection.alias)

    models = rows("classifiers", "TrainedModel")
    for pk in list(models.exclude(evaluation="").values_list("pk", flat=True)):
        model = models.get(pk=pk)
        model.evaluation = json.dumps(_without_claims(json.loads(model.evaluation)))
        model.summary["verdict"] = UNTESTED
        model.save(update_fields=["evaluation", "summary"])
    for job in rows("studies", "Job").filter(task__in=["train_model", "evaluate_model"]):
        if job.result and "verdict" in job.result:
            job.result["verdict"] = UNTESTED
            job.save(update_fields=["result"])
    for training in rows("classifiers", "Retraining").filter(curve__isnull=False):
        if training.curve and training.curve["gain"]:
            training.curve["gain"]["helped"] = False
            training.save(update_fields=["curve"])


class Migration(migrations.Migration):
    dependencies = [("classifiers", "0003_erase_models_of_the_withdrawn")]

    operations = [migrations.RunPython(withdraw_verdicts, migrations.RunPython.noop)]
