"""Someone whom a platform's link names. An id is no secret, so only a token or the link's session resumes as them."""

from typing import NamedTuple

from django.utils.crypto import constant_time_compare, salted_hmac

from crowd.models import Note, Recruit
from studies.answering.browsers import holder_of, split_off_first
from studies.codes import digest_of, new_token
from studies.errors import Forbidden
from studies.languages.phrases import phrase
from studies.models import Participant, Study, WithdrawnToken


class Claim(NamedTuple):
    """Who a platform's link says that its follower is."""

    source: str
    identifier: str
    session: str
    signed: bool = False


class UsedBefore(Forbidden):
    """Joining again with `anew` gets past it."""

    code = "used_before"


def has_joined(study: Study, claim: Claim, token: str) -> bool:
    """Whether the token is that of the person whom the link names."""
    holder = holder_of(token)
    named = study.recruits.filter(source=claim.source, identifier=claim.identifier)
    return holder is not None and named.filter(participant=holder).exists()


def token_for_claim(study: Study, claim: Claim, token: str, *, anew: bool) -> tuple[str, bool]:
    """The token to work with, and whether its participant is new. Call it in a transaction."""
    if has_joined(study, claim, token):
        return token, False
    recruit, _ = study.recruits.get_or_create(
        source=claim.source, identifier=claim.identifier, defaults={"session": claim.session}
    )
    recruit = _settled(recruit)
    if recruit.withdrawn:
        _take_back(recruit, claim, anew=anew)
    if recruit.participant_id is None:
        return own_token(recruit)
    participant = Participant.objects.select_for_update(no_key=True).get(pk=recruit.participant_id)
    # A session that comes with other ids too, such as the number of a task, is no secret either.
    proves = (
        claim.session and not study.recruits.filter(session=claim.session).exclude(pk=recruit.pk).exists()
    )
    same = constant_time_compare(recruit.session, claim.session)
    if proves and same and not participant.browsers.exists():
        return own_token(recruit)
    token = _derived(recruit, "" if same else claim.session) if proves else new_token()
    if not participant.browsers.filter(digest=digest_of(token)).exists():
        if recruit.session and not (same or anew or claim.signed):
            raise UsedBefore(phrase("otherSession"))
        add_browser(participant, token)
    return token, False


def own_token(recruit: Recruit) -> tuple[str, bool]:
    """For someone who has shown who they are: their token, and whether their participant is new.

    It is derived from their row, so every browser that they resume in gets the same one, and answers that wait
    in another browser's outbox stay deliverable.
    """
    recruit = _settled(recruit)
    token, new = _derived(recruit), recruit.participant_id is None
    if new:
        recruit.participant = Participant.objects.create(study=recruit.study, digest=digest_of(token))
        recruit.save(update_fields=["participant"])
    else:
        # Their link outlives a change of the installation's secret key.
        theirs = Participant.objects.filter(pk=recruit.participant_id or 0)
        theirs.exclude(digest=digest_of(token)).update(digest=digest_of(token))
    return token, new


def _settled(recruit: Recruit) -> Recruit:
    """Two tabs at once must not make two participants."""
    return recruit if recruit.participant_id else Recruit.objects.select_for_update().get(pk=recruit.pk)


def _derived(recruit: Recruit, session: str = "") -> str:
    return "sp_" + salted_hmac("crowd.recruit", recruit.secret + session, algorithm="sha256").hexdigest()


def _take_back(recruit: Recruit, claim: Claim, *, anew: bool) -> None:
    """It may have been a stranger who withdrew under this id."""
    if not recruit.may_return or recruit.payments.filter(claimed=True).exists():
        raise Forbidden(phrase("withdrawnForGood"))
    if not anew:
        raise UsedBefore(phrase("withdrawnId"))
    recruit.withdrawn, recruit.may_return, recruit.session = False, False, claim.session
    recruit.save()


def add_browser(participant: Participant, token: str) -> None:
    if not participant.browsers.exists():
        first = split_off_first(participant)
        asked = (question.key for question in participant.study.spec.questionnaire)
        first.questions = [key for key in asked if key in participant.attributes]
        first.notes = list(
            Note.objects.filter(enrolment__participant=participant).values_list("pk", flat=True)
        )
        first.save()
    WithdrawnToken.objects.filter(digest=digest_of(token)).delete()
    participant.browsers.create(digest=digest_of(token))
