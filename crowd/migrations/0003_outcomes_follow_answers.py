from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def follow_answers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The reinstated are no longer listed as failed, and whoever stopped at a step after answering has completed."""
    visits = apps.get_model("crowd", "Visit").objects.using(schema_editor.connection.alias)
    answered = visits.filter(
        participant__enrolments__assignments__state="answered",
        participant__enrolments__assignments__purpose="work",
    ).values("pk")
    unfinished = visits.filter(participant__enrolments__finished=None).values("pk")
    reinstated = visits.filter(outcome="failed_checks", participant__exclusion="")
    reinstated.filter(pk__in=answered).exclude(pk__in=unfinished).update(outcome="completed", reason="")
    reinstated.update(outcome="", reason="", ended=None)
    stopped = visits.filter(outcome__in=["no_consent", "failed_quiz"], pk__in=answered)
    stopped.update(outcome="completed", left=True)


class Migration(migrations.Migration):
    dependencies = [("crowd", "0002_visits_that_stop_early"), ("studies", "0006_fair_endings")]

    operations = [migrations.RunPython(follow_answers, migrations.RunPython.noop)]
