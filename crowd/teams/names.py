"""The names of invited coders, for pages and replies. Nothing that is stored or downloaded may hold them."""

from collections import Counter
from unicodedata import combining, normalize

from django.db.models import QuerySet

from crowd.models import Recruit
from crowd.recruitment.arrivals import INVITATION
from studies.access import holds_role
from studies.models import Role, Study


class CoderNames(dict[str, str]):
    """By pseudonym. Whoever has no name here is called by their pseudonym."""

    def __missing__(self, pseudonym: str) -> str:
        return pseudonym


def coder_names(study: Study) -> CoderNames:
    """As the member may see them for whom `studies.access` found the study. They are read once for each request.

    It is empty for viewers, and for a study that was loaded for nobody, as in a job.
    """
    if "coder_names" not in vars(study):
        vars(study)["coder_names"] = _read_names(study) if sees_names(study) else CoderNames()
    return vars(study)["coder_names"]


def called(study: Study, search: str) -> list[str]:
    """The pseudonyms of those with this in their name, whatever its case and accents."""
    wanted = _bare(search)
    return (
        [pseudonym for pseudonym, name in coder_names(study).items() if wanted in _bare(name)]
        if wanted
        else []
    )


def sees_names(study: Study) -> bool:
    return "role" in vars(study) and holds_role(study, Role.CURATOR)


def invitations(study: Study) -> QuerySet[Recruit]:
    return study.recruits.filter(source=INVITATION)


def _bare(text: str) -> str:
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))


def _read_names(study: Study) -> CoderNames:
    invited = list(invitations(study).values_list("participant__pseudonym", "identifier"))
    names = [name for _, name in invited]
    # An import may have left somebody else under the same name.
    imported = study.participants.filter(pseudonym__in=invitations(study).values("identifier"))
    uses = Counter(name.casefold() for name in (*names, *imported.values_list("pseudonym", flat=True)))
    return CoderNames(
        (pseudonym, name if uses[name.casefold()] == 1 else f"{name} ({pseudonym})")
        for pseudonym, name in invited
        if pseudonym
    )
