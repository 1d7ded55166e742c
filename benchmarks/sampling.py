"""How long a sample and its estimates take in a large study: python -m benchmarks.sampling [ITEMS]

The items, the model's labels and the answers are simulated. Each step is set against reading every item once.
"""

import resource
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from benchmarks.scratch_database import set_up_django


def measured(work: Callable[[], object]) -> tuple[float, int]:
    """CPU seconds, and the process's most memory so far in megabytes."""
    start = time.process_time()
    work()
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main() -> None:
    set_up_django()
    from django.db import connection

    from agreement.labellers.actions import add_labeller, finish_labeller, write_labels
    from agreement.labellers.labels import ItemLabel
    from studies.models import Study
    from tests.support.in_process import researcher

    count, api = int(sys.argv[1]) if sys.argv[1:] else 1_000_000, researcher("benchmark")
    designs = {"simple": {}, "equal": {"column": "site"}, "unsure": {}}
    rounds = [
        {"slug": name, "kind": "stance", "sample": {"design": name, **more}} for name, more in designs.items()
    ]
    study = Study.objects.get(slug=api.create(*rounds))
    with connection.cursor() as cursor:
        cursor.execute(
            """WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %s)
               INSERT INTO studies_item (study_id, position, key, text, original, text2, target, topic, parent, columns)
               SELECT %s, i, i, 'A made-up post with the number ' || i, '', '', '', '', '',
                      json_object('site', 's' || (i %% 7), 'date', date('2024-01-01', (i %% 365) || ' days')) FROM n""",
            [count, study.pk],
        )
    Study.objects.update(item_count=count, item_columns=["site", "date"])
    study.refresh_from_db()
    labeller, path = (
        add_labeller(study.rounds.all()[0], "", "simulated", "uploaded"),
        f"studies/{study.slug}/rounds/",
    )

    def stance(number: int) -> str:
        return "against" if number % 3 else "favor"

    def store() -> None:
        write_labels(labeller, (ItemLabel(n, stance(n + (n % 10 == 0)), n % 997 / 997) for n in range(count)))
        finish_labeller(labeller)

    def draw(name: str) -> None:
        person = api.open(study.slug, name)
        api.idle()
        if name == "simple":
            person.join().work(lambda screen: {"stance": stance(int(screen["items"][0]["id"]))})

    def estimate(**options: str) -> None:
        api.result(api.post(f"{path}simple/estimates/", json=options))

    steps: dict[str, Callable[[], object]] = {
        "Reading every item": lambda: deque(study.items.values_list("key", "columns").iterator(5000), 0),
        "Storing a model's labels": store,
        **{f"Opening a round with the design `{name}`": partial(draw, name) for name in designs},
        "Estimates": estimate,
        "Estimates by month": partial(estimate, by="date", period="month"),
    }
    results = {title: measured(work) for title, work in steps.items()}
    for title, (seconds, memory) in results.items():
        print(
            f"| {title} | {seconds:.1f} s | {seconds / results['Reading every item'][0]:.1f}× | {memory} MB |"
        )


if __name__ == "__main__":
    main()
