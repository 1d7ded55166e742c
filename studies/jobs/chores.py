"""What each worker does every few seconds, outside any job."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import QuerySet
from django.dispatch import Signal

from studies.models import Round

tick = Signal()
"""Sent every few seconds by each worker, for apps that start jobs by themselves."""

logger = logging.getLogger(__name__)


def watched_rounds() -> QuerySet[Round]:
    """Those for which a tick may start jobs. A study that is hidden or deleted has a space in its slug."""
    return Round.objects.exclude(study__slug__contains=" ")


@contextmanager
def apart(chore: str, **subject: int) -> Iterator[None]:
    """Log a failure and go on, so that a fault in one study keeps the chore from no other."""
    try:
        yield
    except Exception:
        logger.exception(
            "A chore failed and will be tried again.", extra={"facts": {"chore": chore, **subject}}
        )
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
