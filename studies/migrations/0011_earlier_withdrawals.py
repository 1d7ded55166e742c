from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from studies.pseudonyms import public_name


def follow_withdrawals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The audit log stops naming those who have withdrawn already, and a job erases their copies."""
    database = schema_editor.connection.alias
    for study in apps.get_model("studies", "Study").objects.using(database).exclude(withdrawals=None):
        gone = set(study.withdrawals.values_list("pseudonym", flat=True))
        for entry in study.audit_entries.filter(details__has_key="participant"):
            if (pseudonym := public_name(study, entry.details["participant"])) in gone:
                entry.details["participant"] = pseudonym
                entry.save(update_fields=["details"])
        study.jobs.create(task="erase_copies", lane=f"{study.pk}//erase_copies")


class Migration(migrations.Migration):
    dependencies = [("studies", "0010_last_requests")]

    operations = [migrations.RunPython(follow_withdrawals, migrations.RunPython.noop)]
