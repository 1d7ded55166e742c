"""Who belongs to a study, and in which role."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from studies.accounts import checked_name, set_password
from studies.documents.section import suggestion
from studies.errors import Conflict, Missing, Refusal
from studies.models import Membership, Role, Study


class Invitations(PasswordResetTokenGenerator):
    key_salt = "standpoint.invitation"


class Invited(NamedTuple):
    membership: Membership
    path: str | None
    """Where a new colleague chooses a password. Whoever had an account gets none: it would let the owner in."""


def members_of(study: Study) -> QuerySet[Membership]:
    return study.memberships.select_related("user").order_by("user__username")


def invite_member(study: Study, name: str, role: str) -> Invited:
    """Add the researcher of this name, and make their account if there is none."""
    name, role = checked_name(name.strip()), _checked_role(role)
    with transaction.atomic():
        user, new = User.objects.get_or_create(username=name)
        if new:
            user.set_unusable_password()
            user.save()
        membership, added = study.memberships.get_or_create(
            user=user, defaults={"role": role, "invited": new}
        )
    if not added:
        raise Conflict(f"{name} is a member already.")
    path = reverse("invitation", args=[user.pk, Invitations().make_token(user)]) if new else None
    return Invited(membership, path)


def invitation_of(user_id: int, key: str) -> Membership:
    membership = unanswered(Membership.objects.filter(user=user_id)).select_related("user", "study").first()
    if membership is None or not Invitations().check_token(membership.user, key):
        raise Refusal(
            "This invitation has been used or withdrawn, or has expired. "
            "If you never chose a password, ask the study's owner to remove you and invite you again."
        )
    return membership


def accept_invitation(user_id: int, key: str, password: str, again: str) -> Membership:
    membership = invitation_of(user_id, key)
    set_password(membership.user, password, again)
    return membership


def unanswered(memberships: QuerySet[Membership]) -> QuerySet[Membership]:
    """Those whose account an invitation made, and nobody has used."""
    return memberships.filter(invited=True, user__last_login=None, user__api_tokens=None)


def change_role(study: Study, name: str, role: str) -> Membership:
    with transaction.atomic():
        membership = _locked_member(study, name)
        membership.role = _checked_role(role)
        membership.save(update_fields=["role"])
        _require_owner(study)
    return membership


def remove_member(study: Study, name: str) -> None:
    with transaction.atomic():
        end_memberships(study.memberships.filter(pk=_locked_member(study, name).pk))
        _require_owner(study)


def end_memberships(memberships: QuerySet[Membership]) -> None:
    """An account that was made for one of them and never used goes too, so that its name can be invited again."""
    unused = list(unanswered(memberships).values_list("user", flat=True))
    memberships.delete()
    User.objects.filter(pk__in=unused, memberships=None).delete()


def _locked_member(study: Study, name: str) -> Membership:
    # Two owners who demote each other in the same moment must not both succeed.
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    membership = members_of(study).filter(user__username=checked_name(name)).first()
    if membership is None:
        raise Missing(f"The study has no member “{name}”.")
    return membership


def _require_owner(study: Study) -> None:
    owners = study.memberships.filter(role=Role.OWNER)
    if not owners.exclude(pk__in=unanswered(owners)).exists():
        raise Conflict("The last owner stays. First make another member an owner, one who has signed in.")


def _checked_role(role: str) -> str:
    if role not in Role.values:
        raise Refusal(f"Unknown role “{role[:50]}”. {suggestion(role[:50], Role.values)}")
    return role
