from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def retire_keys(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The trainings keep how items were chosen, which a round's methods paragraph must still tell."""
    rounds = apps.get_model("studies", "Round").objects.using(schema_editor.connection.alias)
    for round in rounds.filter(document__active_learning__has_key="diversity"):
        learning = round.document["active_learning"]
        learning.pop("similarity", None)
        if not learning.pop("diversity"):
            round.retrainings.exclude(similarity="").update(similarity="none")
        round.save(update_fields=["document"])


class Migration(migrations.Migration):
    dependencies = [("classifiers", "0006_delete_modellabel")]

    operations = [
        migrations.AlterField(
            model_name="retraining",
            name="similarity",
            field=models.CharField(
                help_text="Empty if targets and labels took turns. Earlier versions chose by margin and "
                "diversity, in `ngrams`, `embeddings` or `none`.",
                max_length=20,
            ),
        ),
        migrations.RunPython(retire_keys, migrations.RunPython.noop),
    ]
