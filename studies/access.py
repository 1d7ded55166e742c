"""Who may do what in a study. Every page and route finds its study through here."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import F, Q, QuerySet

from studies.errors import Conflict, Forbidden, or_missing
from studies.models import ApiToken, Job, Role, Round, Study

Visitor = User | AnonymousUser


def token_of(user: Visitor) -> ApiToken | None:
    """The token with which the user made this request, if any."""
    return getattr(user, "token", None)


def studies_of(user: Visitor) -> QuerySet[Study]:
    """The user's studies, each with their `role` in it."""
    studies = Study.objects.filter(memberships__user=user.pk or 0, memberships__invited=False)
    studies = studies.annotate(role=F("memberships__role"))
    token = token_of(user)
    return studies.filter(pk=token.study_id) if token and token.study_id else studies


def holds_role(study: Study, role: Role) -> bool:
    """Whether whoever this study was found for has that role or a higher one."""
    return Role.values.index(vars(study)["role"]) >= Role.values.index(role)


def may_share_links(user: Visitor, study: Study) -> bool:
    """Whoever has a round's link can add answers, which is more than reading."""
    token = token_of(user)
    return holds_role(study, Role.OWNER) and not (token and token.read_only)


def require_active(study: Study) -> None:
    """An archived study takes in no items and no answers."""
    if study.archived:
        raise Conflict("The study is archived. Restore it first.")


def study_for(user: Visitor, slug: str, role: Role = Role.VIEWER) -> Study:
    """To an outsider, a study that exists looks the same as one that does not."""
    study = or_missing(studies_of(user).filter(slug=slug).first(), f"You have no study “{slug}”.")
    if not holds_role(study, role):
        raise Forbidden(f"This needs the role of {role} in the study.")
    return study


def round_for(user: Visitor, study_slug: str, slug: str, role: Role = Role.VIEWER) -> Round:
    return find_round(study_for(user, study_slug, role), slug)


def find_round(study: Study, slug: str) -> Round:
    return or_missing(study.rounds.filter(slug=slug).first(), f"The study has no round “{slug}”.")


def job_for(user: Visitor, job_id: int, role: Role = Role.VIEWER) -> Job:
    theirs, token = Q(study__in=studies_of(user).values("pk")), token_of(user)
    if not (token and token.study_id):
        theirs |= Q(study__inbox_of=user.pk or 0)
    found = Job.objects.select_related("study").filter(theirs, id=job_id).first()
    job = or_missing(found, f"You have no job {job_id}.")
    if job.study.state == Study.State.INBOX:
        vars(job.study)["role"] = Role.OWNER
    else:
        job.study = study_for(user, job.study.slug, role)
    return job
