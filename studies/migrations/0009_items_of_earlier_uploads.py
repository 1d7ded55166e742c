from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from studies.items.ids import are_texts


def trace_uploads(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Every item came with an upload, and a study's uploads were imported one after another."""
    database = schema_editor.connection.alias
    items = apps.get_model("studies", "Item").objects.using(database)
    uploads: Any = apps.get_model("studies", "Upload").objects.using(database).filter(result__isnull=False)
    for study in apps.get_model("studies", "Study").objects.using(database):
        imported = list(uploads.filter(study=study).order_by("changed", "id"))
        counts = [upload.result.get("imported", upload.result.get("new_items", 0)) for upload in imported]
        whole, position = sum(counts) == study.item_count, 0
        for upload, count in zip(imported, counts, strict=True):
            first = upload.result["total"] - count if "total" in upload.result else position
            position = first + count
            if whole or "total" in upload.result:
                uploads.filter(pk=upload.pk).update(first_item=first)
            if any("take their id as their text" in warning for warning in upload.result["warnings"]):
                _blank_ids(items.filter(study=study, position__gte=first, position__lt=position), upload)


def _blank_ids(items: Any, upload: Any) -> None:
    """An id that stood in for a missing text is none, unless the file named its items by their words."""
    prefix = upload.choices.get("id_prefix", "")
    bare = {pk: text for pk, key, text in items.values_list("pk", "key", "text") if key == prefix + text}
    if not are_texts(bare.values(), terms=upload.result["kind"] == "bws"):
        ids = list(bare)
        for start in range(0, len(ids), 500):
            items.filter(pk__in=ids[start : start + 500]).update(text="")


class Migration(migrations.Migration):
    dependencies = [("studies", "0008_given_texts")]

    operations = [migrations.RunPython(trace_uploads, migrations.RunPython.noop)]
