"""Who follows a link: anyone, an invited person, or someone whom a platform sent."""

from collections.abc import Mapping
from contextlib import suppress

from crowd.models import Recruit
from crowd.recruitment.platform_ids import Claim, has_joined, own_token, token_for_claim
from studies.answering.admission import TICKET, Joined
from studies.answering.browsers import HasWithdrawn, is_withdrawn
from studies.answering.joining import join_round
from studies.db.cursor import write_cursor
from studies.errors import Forbidden, Refusal
from studies.languages.phrases import Phrase, phrase
from studies.models import Round, Study
from studies.schema.recruitment import Recruitment

INVITATION = "invitation"
PROLIFIC_ID, PROLIFIC_STUDY, PROLIFIC_SESSION = "PROLIFIC_PID", "STUDY_ID", "SESSION_ID"
PROLIFIC_SIGNATURE = "prolific_token"
LONGEST_ID = 200
PLACEHOLDERS = ("{", "${", "[%", "%")


class StaysWithdrawn(Forbidden):
    code = HasWithdrawn.code


def private_parameters(recruitment: Recruitment) -> set[str]:
    """Those that never become attributes, in lower case. Prolific's are among them in every study."""
    own = (recruitment.id_parameter, recruitment.session_parameter)
    names = (INVITATION, PROLIFIC_ID, PROLIFIC_STUDY, PROLIFIC_SESSION, PROLIFIC_SIGNATURE, TICKET, *own)
    return {name.lower() for name in names if name}


def arrive(round: Round, parameters: Mapping[str, str]) -> str:
    """The ticket for a signed link. A link that gets none is refused, with the cause, when its follower joins."""
    recruitment = round.study.spec.recruitment
    carried = {name.lower(): value for name, value in parameters.items()}
    with suppress(Refusal):
        if _is_signed(recruitment) and (claim := _claim(recruitment, carried)):
            return _ticket(round.study, claim, carried)
    return ""


def admit(round: Round, parameters: Mapping[str, str], token: str, *, anew: bool = False) -> Joined:
    """Let in the person whom the link names or, if it names nobody, the one whose token this is."""
    plan = round.study.spec
    recruitment = plan.recruitment
    asked = {question.key for question in plan.questionnaire}
    private = private_parameters(recruitment)
    carried = {name.lower(): value for name, value in parameters.items() if name.lower() in private}
    attributes = {
        name: value for name, value in parameters.items() if name.lower() not in private and name not in asked
    }
    claim, needed = _claim(recruitment, carried), sorted(quota_attributes(round) - asked)
    if token and not anew and is_withdrawn(token):
        raise StaysWithdrawn(phrase("hasWithdrawn"))
    if claim and _is_signed(recruitment) and not has_joined(round.study, claim, token):
        claim = claim._replace(signed=bool(_ticket(round.study, claim, carried)))
    with write_cursor():
        if carried.get(INVITATION):
            token, new = own_token(_invitee(round, carried[INVITATION]))
            joined = join_round(round, attributes, token)._replace(new=new)
        elif claim:
            token, new = token_for_claim(round.study, claim, token, anew=anew)
            joined = join_round(round, attributes, token)._replace(new=new)
        elif token or recruitment.source == "link":
            joined = join_round(round, attributes, token)
        else:
            raise Forbidden(_missing(recruitment))
        # Refused now, and not after they have read the consent form or done half of the work.
        for name in needed:
            if joined.participant.attributes.get(name, "") == "":
                raise Refusal(phrase("linkAttribute", name=name))
    return joined


def quota_attributes(round: Round) -> set[str]:
    """Those by which this round, and the rounds that it leads on to, give out their places."""
    return {one.spec.quota.attribute for one in (round, *round.later_rounds()) if one.spec.quota}


def unasked_attributes(round: Round) -> list[str]:
    """Those that the screening or a quota on the way goes by, and no question asks for."""
    plan = round.study.spec
    needed = quota_attributes(round) | {rule.attribute for rule in plan.screening}
    return sorted(needed - {question.key for question in plan.questionnaire})


def _claim(recruitment: Recruitment, carried: Mapping[str, str]) -> Claim | None:
    source, id_name, session_name = "prolific", PROLIFIC_ID, PROLIFIC_SESSION
    if recruitment.source == "platform":
        source = "platform"
        id_name, session_name = recruitment.id_parameter or "", recruitment.session_parameter or ""
    identifier, session = carried.get(id_name.lower(), ""), carried.get(session_name.lower(), "")
    if not identifier or recruitment.source == "invitation":
        return None
    if session_name and not session and recruitment.source != "link":
        raise Forbidden(_missing(recruitment))
    if max(len(identifier), len(session)) > LONGEST_ID:
        raise Refusal(Phrase.of(f"An id in a link may have {LONGEST_ID} characters at most.", "linkLong"))
    if identifier.startswith(PLACEHOLDERS):
        advice = _missing(recruitment)
        raise Forbidden(
            Phrase.of(f"The link holds a placeholder where your id should be. {advice}", advice.name)
        )
    guessable = session == identifier or session.startswith(PLACEHOLDERS)
    return Claim(source, identifier, "" if guessable else session)


def _is_signed(recruitment: Recruitment) -> bool:
    return recruitment.source == "prolific" and recruitment.prolific.signed_links


def _ticket(study: Study, claim: Claim, carried: Mapping[str, str]) -> str:
    # Imported here, since few studies need the cryptography behind it.
    from crowd.recruitment.signed_links import ticket_for

    return ticket_for(study, claim, carried.get(PROLIFIC_SIGNATURE, ""), carried.get(TICKET, ""))


def _missing(recruitment: Recruitment) -> Phrase:
    if recruitment.source == "invitation":
        return phrase("linkInvitation")
    return phrase("linkProlific") if recruitment.source == "prolific" else phrase("linkPlatform")


def _invitee(round: Round, code: str) -> Recruit:
    recruit = round.study.recruits.filter(source=INVITATION, secret=code, revoked=False).first()
    if recruit is None:
        raise Forbidden(phrase("linkRevoked"))
    return recruit
