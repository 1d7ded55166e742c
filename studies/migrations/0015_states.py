import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0014_totals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="cancelled",
            field=models.BooleanField(
                default=False, help_text="Someone asked it to stop. It fails when it has."
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="inbox_of",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="staged_by",
            field=models.JSONField(help_text="While staging: the job's id and its attempt.", null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="state",
            field=models.CharField(
                choices=[
                    ("live", "Live"),
                    ("staging", "Holds a job's work until that is whole"),
                    ("arriving", "Being filled from an exported study"),
                    ("inbox", "Holds a researcher's jobs while they import a study"),
                    ("deleted", "Waiting for its rows to be erased"),
                ],
                default="live",
                max_length=10,
            ),
        ),
    ]
