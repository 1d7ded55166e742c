from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, Q


def admit_surplus(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Surplus answers take the places that stand empty, unless they arrived after their round had closed."""
    answers, assignments, enrolments, quotas = (
        apps.get_model("studies", name).objects.using(schema_editor.connection.alias)
        for name in ("Answer", "Assignment", "Enrolment", "Quota")
    )
    closed = "assignment__enrolment__round__closed"
    surplus = answers.filter(
        Q(**{closed: None}) | Q(created__lte=F(closed)),
        revision=F("assignment__revision"),
        assignment__surplus=True,
        assignment__state="answered",
        assignment__enrolment__participant__exclusion="",
    )
    columns = ("assignment", "assignment__unit", "assignment__enrolment", "assignment__enrolment__pool")
    for assignment, unit, enrolment, pool in list(surplus.order_by("id").values_list(*columns)):
        quota = quotas.filter(unit=unit, pool=pool)
        quota.filter(taken=F("places"), reserve__gt=0).update(
            places=F("places") + 1, reserve=F("reserve") - 1
        )
        if quota.filter(taken__lt=F("places")).update(taken=F("taken") + 1):
            assignments.filter(pk=assignment).update(surplus=False)
            enrolments.filter(pk=enrolment).update(changes=F("changes") + 1)


class Migration(migrations.Migration):
    dependencies = [("studies", "0006_fair_endings")]

    operations = [migrations.RunPython(admit_surplus, migrations.RunPython.noop)]
