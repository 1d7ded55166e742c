"""What the estimators raise, as the refusals that pages, API and commands show."""

from collections.abc import Iterator
from contextlib import contextmanager

from classifiers.estimators.errors import EstimatorError
from studies.errors import Refusal
from studies.tables import Table


@contextmanager
def refusing(table: Table | None = None) -> Iterator[None]:
    """Turn what the estimators object to into a refusal, naming a faulty row as the user sees it."""
    try:
        yield
    except EstimatorError as error:
        located = table is not None and error.row is not None and f"{table.where(error.row)}: {error.cause}"
        raise Refusal(located or str(error)) from None
