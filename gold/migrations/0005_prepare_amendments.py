from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F

from studies.pseudonyms import public_name


def prepare_releases(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Records stop naming imported people."""
    database = schema_editor.connection.alias
    releases = apps.get_model("gold", "Release").objects.using(database)
    contributors = apps.get_model("gold", "Contributor").objects.using(database)
    releases.update(first_checksum=F("checksum"))
    for study in (
        apps.get_model("studies", "Study").objects.using(database).filter(pk__in=releases.values("study"))
    ):
        for pk, release, name in list(
            contributors.filter(release__study=study).values_list("pk", "release", "pseudonym")
        ):
            if (public := public_name(study, name)) == name:
                continue
            contributors.filter(release=release, pseudonym=public).delete()
            contributors.filter(pk=pk).update(pseudonym=public)


class Migration(migrations.Migration):
    dependencies = [("gold", "0004_amendments"), ("studies", "0002_pseudonym_key")]

    operations = [migrations.RunPython(prepare_releases, migrations.RunPython.noop)]
