from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gold", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="targets",
            field=models.JSONField(
                help_text="In a round with spans: each `target` and its `stance`, which is null if unsettled.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="labels",
            field=models.JSONField(
                default=dict, help_text="By question. One that is missing was left empty."
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="spans",
            field=models.JSONField(help_text="In a round with spans.", null=True),
        ),
    ]
