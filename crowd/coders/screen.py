"""What an invited coder's screen has that others' screens do not load."""

from collections.abc import Mapping
from typing import Any

from django.templatetags.static import static

from crowd.coders.queries import link_to
from crowd.recruitment.arrivals import INVITATION
from crowd.teams.names import invitations
from studies.models import Round

STRINGS = (
    "home",
    "homeHint",
    "ownRounds",
    "showMarked",
    "markAction",
    "markHint",
    "markNote",
    "markReaders",
    "markSave",
    "markSaved",
)


def coder_screen(round: Round, parameters: Mapping[str, str]) -> dict[str, Any] | None:
    """`home` is empty for someone who comes by the round's plain link, and is known only by their browser's token."""
    secret = {name.lower(): value for name, value in parameters.items()}.get(INVITATION, "")
    coder = invitations(round.study).filter(secret=secret, revoked=False).first() if secret else None
    if coder is None and round.study.document.get("recruitment", {}).get("source") != INVITATION:
        return None
    return {
        "module": static("standpoint/coder/screen.js"),
        "home": link_to(coder, round, "coder-home") if coder else "",
        "strings": {name: round.spec.wording.say(name) for name in STRINGS},
        "discussed_rounds": [one.slug for one in (round, *round.later_rounds()) if one.can_be_discussed],
    }
