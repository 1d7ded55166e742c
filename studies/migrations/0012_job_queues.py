from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

LONG = ("annotate_round", "evaluate_model", "find_paraphrases", "label_items", "retrain_round", "train_model")


def sort_into_queues(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    jobs = apps.get_model("studies", "Job").objects.using(editor.connection.alias)
    jobs.filter(task__in=LONG).update(queue="long")


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0011_earlier_withdrawals"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="crashed",
            field=models.BooleanField(
                default=False,
                help_text="It ran out of memory or ended its process, and would most likely do so again.",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="queue",
            field=models.CharField(
                choices=[("short", "Short"), ("long", "Long")], default="short", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="heartbeat",
            field=models.DateTimeField(
                help_text="When a worker last ran it, or found that it must wait.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="task",
            field=models.CharField(help_text="The name of the work that it does.", max_length=50),
        ),
        migrations.RunPython(sort_into_queues, migrations.RunPython.noop),
    ]
