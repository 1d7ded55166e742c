"""A request that arrives twice, as after a double click or a retry, is carried out once.

A request repeats the same researcher's last one if it has the same address and content, and that one is still
being answered, or its job has not ended, or both were sent from the same copy of a page. So whoever waits for the
job, and then uses a newly loaded page or the API, gets a second result.
"""

import hashlib
import json
import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import DatabaseError, IntegrityError, transaction
from django.http import HttpRequest, HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studies.codes import digest_of
from studies.errors import Conflict
from studies.models import Job, LastRequest, Study

REPLAYED = "Idempotent-Replayed"
"""The header of a reply that did nothing, and tells of the first request's result."""
FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
TOKEN = "csrfmiddlewaretoken"
SAME_FORM = timedelta(minutes=10)
LONGEST_WAIT = timedelta(seconds=30)
ABANDONED = timedelta(minutes=2)
"""After so long without a reply, the first request's process is taken to have died."""
GLANCE_SECONDS = 0.05

Reply = TypeVar("Reply", bound=HttpResponseBase)

logger = logging.getLogger(__name__)

_jobs: ContextVar[list[int] | None] = ContextVar("jobs", default=None)


def once(
    request: HttpRequest,
    user: User,
    study: Study | None,
    act: Callable[[], Reply],
    replay: Callable[[LastRequest], Reply],
) -> Reply:
    """Act, or else tell of the earlier request that this one repeats. Check the researcher's access first."""
    mine = LastRequest(
        user=user, study=study, digest=_digest(request, user), form=_form(request), started=timezone.now()
    )
    if first := _take_turn(mine):
        response = replay(first)
        response[REPLAYED] = "true"
        return response
    jobs: list[int] = []
    watching, made = _jobs.set(jobs), None
    try:
        made = act()
        return made
    finally:
        _jobs.reset(watching)
        _finish(mine, request, made, jobs)


def forget_requests(user: User, before: datetime) -> None:
    """After another change, the same request may well have another result."""
    LastRequest.objects.filter(user=user, finished__lte=before).delete()


def remember_job(job: Job, **signal: Any) -> None:
    if (jobs := _jobs.get()) is not None:
        jobs.append(job.pk)


def _digest(request: HttpRequest, user: User) -> str:
    """Keyed, since a form may hold a password."""
    content: Any
    if request.content_type in FORMS:
        files = [(name, file.name, _hashed(file)) for name, some in request.FILES.lists() for file in some]
        content = [sorted(field for field in request.POST.lists() if field[0] != TOKEN), files]
    else:
        content = hashlib.sha256(request.body).hexdigest()
    said = json.dumps([user.pk, request.get_full_path(), content])
    return salted_hmac(__name__, said, algorithm="sha256").hexdigest()


def _hashed(file: Any) -> str:
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256")
    file.seek(0)
    return digest.hexdigest()


def _form(request: HttpRequest) -> str:
    """Django masks the token anew for each page that it renders. A program may send it unmasked."""
    token = request.POST.get(TOKEN, "")
    return digest_of(token) if len(token) == CSRF_TOKEN_LENGTH else ""


def _take_turn(mine: LastRequest) -> LastRequest | None:
    """Store this request, or return the one that it repeats. The digest is unique, so only one is stored."""
    while True:
        first = LastRequest.objects.filter(digest=mine.digest).first()
        if first is None:
            try:
                with transaction.atomic():
                    mine.save()
                return None
            except IntegrityError:
                pass
        elif first.finished and _repeats(mine, first, first.finished):
            return first
        elif first.finished or first.started < timezone.now() - ABANDONED:
            LastRequest.objects.filter(pk=first.pk).delete()
            continue
        if timezone.now() > mine.started + LONGEST_WAIT:
            raise Conflict("The same request is still being carried out. Look for its result in a moment.")
        time.sleep(GLANCE_SECONDS)


def _repeats(mine: LastRequest, first: LastRequest, finished: datetime) -> bool:
    state = first.job_id and Job.objects.filter(pk=first.job_id).values_list("state", flat=True).first()
    if finished > mine.started or state in Job.PENDING:
        return True
    same_form = bool(mine.form) and mine.form == first.form and mine.started < finished + SAME_FORM
    return same_form and state != Job.State.FAILED


def _finish(mine: LastRequest, request: HttpRequest, made: HttpResponseBase | None, jobs: list[int]) -> None:
    row = LastRequest.objects.filter(pk=mine.pk)
    try:
        with transaction.atomic():
            if made is not None and made.status_code < 400:
                forget_requests(mine.user, mine.started)
            if made is None or not _may_have_created(request, made):
                row.delete()
                return
            location = made.get("Location") or ""
            row.update(
                finished=timezone.now(),
                job=jobs[0] if jobs else None,
                location="" if location == request.get_full_path() else location,
                reply=getattr(made, "data", None) if jobs and made.status_code == 202 else None,
            )
    except DatabaseError:
        # The action has happened, and an error would say that it had not.
        logger.exception("A repeat of this request may not be recognised.")


def _may_have_created(request: HttpRequest, made: HttpResponseBase) -> bool:
    """A whole page in reply to a form shows a new secret. Other plain replies belong to what can be repeated."""
    if made.status_code == 200:
        return TOKEN in request.POST and "HX-Request" not in request.headers
    return made.status_code in (201, 202, 302, 303)
