from django.apps import apps

from tests.support.clients import ok, some_items
from tests.support.in_process import run_queued_jobs

SECRET = "Ann lives at 12 Quince Lane."
FAVOR = {"stance": "favor"}


def with_secret(count, at=1, **columns):
    items = some_items(count)
    items[at] |= {"text": SECRET, **columns}
    return items


def remove(round, *ids):
    return ok(round.researcher.post(f"studies/{round.study}/items/remove/", json={"ids": ids}))


def report_of(round):
    round.researcher.result(round.act("report"))
    return ok(round.researcher.get(f"{round.path}report/"))


def ids_in(assignments):
    return [item["id"] for one in assignments for item in one["items"]]


def in_order(assignment):
    ids = sorted(ids_in([assignment]))
    return {"best": ids[0], "worst": ids[-1]}


def tables_holding(word):
    """The models with that word anywhere in a row, once the jobs that are due have run."""
    for _ in range(2):
        run_queued_jobs()

    def cells(model):
        for row in model._base_manager.values_list():
            yield from (bytes(cell) if isinstance(cell, memoryview) else cell for cell in row)

    return {
        model._meta.label for model in apps.get_models() if any(word in repr(cell) for cell in cells(model))
    }
