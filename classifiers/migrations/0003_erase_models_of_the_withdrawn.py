from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F
from django.utils import timezone


def erase_models(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Those that hold someone who has withdrawn already. The job that amends their release trains them again."""
    database = schema_editor.connection.alias
    trained = apps.get_model("classifiers", "TrainedModel").objects.using(database).exclude(folder="")
    holding = trained.filter(release__contributors__pseudonym=F("study__withdrawals__pseudonym"))
    ids = {model.pk for model in holding if model.about["task"] in ("judgments", "assertions")}
    apps.get_model("classifiers", "ModelLabel").objects.using(database).filter(model__in=ids).delete()
    trained.filter(pk__in=ids).update(
        folder="", about=None, evaluation="", summary=None, labelled=None, job=None, erased=timezone.now()
    )


class Migration(migrations.Migration):
    dependencies = [("classifiers", "0002_erased_models"), ("gold", "0005_prepare_amendments")]

    operations = [migrations.RunPython(erase_models, migrations.RunPython.noop)]
