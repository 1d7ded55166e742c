"""Refusals in the words of the round that they are about.

The round is looked up only once something has been refused, so an answer that is stored pays nothing for this.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import Error

from studies.answering.browsers import holder_of
from studies.codes import digest_of
from studies.errors import Fault, Refusal, Unauthenticated
from studies.languages.catalogues import Wording, accepted_language
from studies.languages.phrases import Phrase
from studies.models import Round, WithdrawnToken
from studies.web.api.auth import bearer_token


def translated(
    refusal: Refusal, environ: Mapping[str, Any], code: str | None = None, assignment: int | None = None
) -> Refusal:
    """With the same status and code."""
    wording = wording_for(environ, code, assignment, may_query=refusal.status < 500)
    faults = [Fault(field, in_words(message, wording)) for field, message in refusal.faults]
    told = Refusal(in_words(refusal.args[0], wording), faults)
    told.status, told.code = refusal.status, refusal.code
    return told


def in_words(message: str, wording: Wording) -> str:
    if isinstance(message, Phrase):
        return wording.say(message.name, **message.values) if wording.changes(message.name) else message
    # The screen sends nothing that gets such a message, which is meant for whoever writes a program.
    return wording.say("notAccepted", reason=message) if wording.changes("notAccepted") else message


def wording_for(
    environ: Mapping[str, Any], code: str | None = None, assignment: int | None = None, may_query: bool = True
) -> Wording:
    """That of the request's round or, if it leads to none, of the language that it asks for."""
    with suppress(Error, Unauthenticated):
        if may_query and (round := _round(environ, code, assignment)):
            return round.spec.wording
    return Wording(accepted_language(environ.get("HTTP_ACCEPT_LANGUAGE", "")))


def _round(environ: Mapping[str, Any], code: str | None, assignment: int | None) -> Round | None:
    if code:
        return Round.objects.filter(join_code=code).first()
    token = bearer_token(environ.get("HTTP_AUTHORIZATION", ""))
    if participant := holder_of(token):
        entered = participant.enrolments.select_related("round").order_by("-entered")
        enrolment = (assignment and entered.filter(assignments=assignment).first()) or entered.first()
        return enrolment.round if enrolment else None
    # Nothing is left that says which round someone who withdrew was in.
    left = WithdrawnToken.objects.filter(digest=digest_of(token)).values("study")
    rounds = list(Round.objects.filter(study__in=left))
    return rounds[0] if len({round.spec.language for round in rounds}) == 1 else None
