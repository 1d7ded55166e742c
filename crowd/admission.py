"""Who follows a link: anyone, an invited person, or someone whom a platform sent.

A recruit's token is derived from their row, so every browser that they resume in gets the same one, and answers
that wait in another browser's outbox stay deliverable.
"""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.crypto import constant_time_compare, salted_hmac

from crowd.models import Recruit
from crowd.plan import plan_of
from studies.codes import digest_of
from studies.documents.recruitment import Recruitment
from studies.errors import Forbidden, Refusal
from studies.models import Participant, Round
from studies.rounds import rounds_after
from studies.work.joining import Joined, join_round
from studies.work.ledger import open_ledger

INVITATION = "invitation"
PROLIFIC_ID, PROLIFIC_STUDY, PROLIFIC_SESSION = "PROLIFIC_PID", "STUDY_ID", "SESSION_ID"
PROLIFIC_SIGNATURE = "prolific_token"
LONGEST_ID = 200


class Claim(NamedTuple):
    """Who a platform's link says that its follower is."""

    source: str
    identifier: str
    session: str
    signed: bool = False


def private_parameters(recruitment: Recruitment) -> set[str]:
    """Those that never become attributes, in lower case. Prolific's are among them in every study."""
    own = (recruitment.id_parameter, recruitment.session_parameter)
    names = (INVITATION, PROLIFIC_ID, PROLIFIC_STUDY, PROLIFIC_SESSION, PROLIFIC_SIGNATURE, *own)
    return {name.lower() for name in names if name}


def admit(round: Round, parameters: Mapping[str, str], token: str) -> Joined:
    """Let in the person whom the link names or, if it names nobody, the one whose token this is."""
    plan = plan_of(round.study)
    recruitment = plan.recruitment
    asked = {question.key for question in plan.questionnaire}
    private = private_parameters(recruitment)
    carried = {name.lower(): value for name, value in parameters.items() if name.lower() in private}
    attributes = {
        name: value for name, value in parameters.items() if name.lower() not in private and name not in asked
    }
    claim, needed = _claim(recruitment, carried), sorted(quota_attributes(round) - asked)
    with open_ledger():
        if carried.get(INVITATION):
            joined = _join_as(_invitee(round, carried[INVITATION]), round, attributes)
        elif claim:
            joined = _join_as(_claimant(round, claim, token), round, attributes)
        elif token or recruitment.source == "link":
            joined = join_round(round, attributes, token)
        else:
            raise Forbidden(_missing(recruitment))
        # Refused now, and not after they have read the consent form or done half of the work.
        for name in needed:
            if joined.participant.attributes.get(name, "") == "":
                raise Refusal(f"This round needs the attribute “{name}”, which the link did not carry.")
    return joined


def quota_attributes(round: Round) -> set[str]:
    """Those by which this round, and the rounds that it leads on to, give out their places."""
    return {one.spec.quota.attribute for one in (round, *rounds_after(round)) if one.spec.quota}


def _token_of(recruit: Recruit) -> str:
    return "sp_" + salted_hmac("crowd.recruit", recruit.secret, algorithm="sha256").hexdigest()


def _claim(recruitment: Recruitment, carried: Mapping[str, str]) -> Claim | None:
    source, id_name, session_name = "prolific", PROLIFIC_ID, PROLIFIC_SESSION
    if recruitment.source == "platform":
        source, id_name, session_name = (
            "platform",
            recruitment.id_parameter or "",
            recruitment.session_parameter or "",
        )
    identifier, session = carried.get(id_name.lower(), ""), carried.get(session_name.lower(), "")
    if not identifier or recruitment.source == "invitation":
        return None
    if session_name and not session and recruitment.source != "link":
        raise Forbidden(_missing(recruitment))
    if max(len(identifier), len(session)) > LONGEST_ID:
        raise Refusal(f"An id in a link may have {LONGEST_ID} characters at most.")
    if identifier.startswith(("{", "${", "[%", "%")):
        raise Forbidden(f"The link holds a placeholder where your id should be. {_missing(recruitment)}")
    signed = recruitment.source == "prolific" and recruitment.prolific.signed_links
    if signed:
        # Imported here, since few studies need the cryptography behind it.
        from crowd.prolific.signatures import check_signature

        check_signature(carried.get(PROLIFIC_SIGNATURE, ""), identifier, session)
    return Claim(source, identifier, session, signed)


def _missing(recruitment: Recruitment) -> str:
    if recruitment.source == "invitation":
        return "This study is by invitation. Use the personal link that you were sent."
    place = "Prolific" if recruitment.source == "prolific" else "the site that recruited you"
    return f"Open the study from {place}, so that the link says who you are."


def _invitee(round: Round, code: str) -> Recruit:
    recruit = round.study.recruits.filter(source=INVITATION, secret=code, revoked=False).first()
    if recruit is None:
        raise Forbidden("This personal link is not valid, or no longer. Ask the researcher for a new one.")
    return recruit


def _claimant(round: Round, claim: Claim, token: str) -> Recruit:
    recruit, _ = Recruit.objects.get_or_create(
        study=round.study,
        source=claim.source,
        identifier=claim.identifier,
        defaults={"session": claim.session},
    )
    if recruit.withdrawn:
        raise Forbidden("You have withdrawn from this study, so you cannot take part again.")
    # An id is no secret. The session, a signature or their token shows that it is theirs.
    if not (
        constant_time_compare(recruit.session, claim.session)
        or claim.signed
        or constant_time_compare(token, _token_of(recruit))
    ):
        raise Forbidden("This id has joined with another session. Use the link that you came with at first.")
    return recruit


def _join_as(recruit: Recruit, round: Round, attributes: Mapping[str, str]) -> Joined:
    if recruit.participant_id is None:
        # Two tabs at once must not make two participants.
        recruit = Recruit.objects.select_for_update().get(pk=recruit.pk)
    token, new = _token_of(recruit), recruit.participant_id is None
    if new:
        recruit.participant = Participant.objects.create(study=round.study, digest=digest_of(token))
        recruit.save(update_fields=["participant"])
    else:
        # Their link outlives a change of the installation's secret key.
        theirs = Participant.objects.filter(pk=recruit.participant_id or 0)
        theirs.exclude(digest=digest_of(token)).update(digest=digest_of(token))
    return join_round(round, attributes, token)._replace(new=new)
