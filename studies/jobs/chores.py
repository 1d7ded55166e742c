"""What the chores of `standpoint.schedule` have in common."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import QuerySet

from studies.models import Round, Study

logger = logging.getLogger(__name__)


def watched_rounds() -> QuerySet[Round]:
    """Those for which a chore may start jobs."""
    return Round.objects.filter(study__state=Study.State.LIVE)


@contextmanager
def logging_failures(chore: str, **subject: int) -> Iterator[None]:
    """Log a failure and go on, so that a fault in one study keeps the chore from no other."""
    try:
        yield
    except Exception:
        logger.exception(
            "A chore failed and will be tried again.", extra={"facts": {"chore": chore, **subject}}
        )
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
