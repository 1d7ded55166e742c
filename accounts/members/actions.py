"""Inviting colleagues to a study, changing their roles, and removing them."""

from typing import Any, NamedTuple

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.actions import checked_name, is_unclaimed, set_password
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal, or_missing
from studies.models import ApiToken, Invitation, InvitedAccount, Membership, Role, Study


class InvitationKeys(PasswordResetTokenGenerator):
    key_salt = "standpoint.invitation"

    def __init__(self, invitation: Invitation) -> None:
        super().__init__()
        self.invitation = invitation

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        secret = self.invitation.secret
        return f"{secret}{timestamp}" if secret else super()._make_hash_value(user, timestamp)


class Invited(NamedTuple):
    membership: Membership
    path: str | None
    """Where the colleague joins. None if the name was enough."""


def members_of(study: Study) -> QuerySet[Membership]:
    return study.memberships.select_related("user").order_by("user__username")


def invite_member(study: Study, name: str, role: str, inviter: User) -> Invited:
    """Add the researcher of this name, and make their account if there is none.

    Any owner can take a free name by inviting it. So a name is enough only if the operator gave it out, or if its
    holder has followed a link from this inviter. Otherwise the study goes to whoever is sent the new link.
    """
    name, role = checked_name(name.strip()), _checked_role(role)
    with transaction.atomic():
        user = _locked_account(name)
        met = user.memberships.filter(invited=False, invitation__inviter=inviter).exists()
        by_link = not met and InvitedAccount.objects.filter(user=user).exists()
        membership, added = study.memberships.get_or_create(
            user=user, defaults={"role": role, "invited": by_link}
        )
        if not added:
            raise Conflict(f"{name} is a member already.")
        if not by_link:
            return Invited(membership, None)
        invitation = Invitation.objects.create(membership=membership, inviter=inviter)
        key = InvitationKeys(invitation).make_token(user)
    return Invited(membership, reverse("invitation", args=[user.pk, key]))


def invitation_of(user_id: int, key: str) -> Membership:
    waiting = Invitation.objects.filter(membership__user=user_id, membership__invited=True)
    for invitation in waiting.select_related("membership__user", "membership__study"):
        if InvitationKeys(invitation).check_token(invitation.membership.user, key):
            return invitation.membership
    raise Refusal(
        "This invitation has been used or withdrawn, or has expired. "
        "If you have not joined the study, ask its owner to remove you and invite you again."
    )


def accept_invitation(user_id: int, key: str, password: str, again: str, name: str = "") -> Membership:
    """Join with a new account: the one that was invited, or one of another `name`."""
    with transaction.atomic():
        membership = _locked_invitation(user_id, key)
        user = _locked_account(checked_name(name.strip())) if name.strip() else membership.user
        if not is_unclaimed(user) or (user != membership.user and user.memberships.exists()):
            raise Conflict(f"Somebody has the name “{user}” already. Choose another.")
        set_password(user, password, again)
        return _join(membership, user)


def accept_invitation_as_holder(user_id: int, key: str) -> Membership:
    """Join with the invited account, which the follower of the link has shown to be theirs."""
    with transaction.atomic():
        membership = _locked_invitation(user_id, key)
        return _join(membership, membership.user)


def _locked_account(name: str) -> User:
    user, new = User.objects.select_for_update().get_or_create(
        username=name, defaults={"password": make_password(None)}
    )
    if new:
        InvitedAccount.objects.create(user=user)
    return user


def _locked_invitation(user_id: int, key: str) -> Membership:
    # Two links to one name must not both choose its password.
    User.objects.select_for_update().filter(pk=user_id).first()
    return invitation_of(user_id, key)


def _join(membership: Membership, user: User) -> Membership:
    invitation, named = membership.invitation, membership.user
    if user != named:
        # The inviter never gave this name, and may mean somebody else by it.
        invitation.delete()
    elif invitation.inviter:
        user.memberships.filter(invitation__inviter=invitation.inviter).update(invited=False)
    membership.user, membership.invited = user, False
    membership.save()
    _drop_unused([named.pk])
    return membership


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
    users = list(memberships.values_list("user", flat=True))
    memberships.delete()
    _drop_unused(users)


def end_access(study: Study, **signal: Any) -> None:
    end_memberships(study.memberships.all())
    ApiToken.objects.filter(study=study).delete()


def _drop_unused(users: list[int]) -> None:
    """An account that was never claimed goes with its last invitation, so that its name is free again."""
    unclaimed = User.objects.filter(
        invited_account__isnull=False, password__startswith=UNUSABLE_PASSWORD_PREFIX
    )
    unclaimed.filter(pk__in=users, memberships=None).delete()


def _locked_member(study: Study, name: str) -> Membership:
    # Two owners who demote each other in the same moment must not both succeed.
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    membership = members_of(study).filter(user__username=checked_name(name)).first()
    return or_missing(membership, f"The study has no member “{name}”.")


def _require_owner(study: Study) -> None:
    if not study.memberships.filter(role=Role.OWNER, invited=False).exists():
        raise Conflict("The last owner stays. First make another member an owner, one who has signed in.")


def _checked_role(role: str) -> str:
    if role not in Role.values:
        raise Refusal(f"Unknown role “{role[:50]}”. {suggestion(role[:50], Role.values)}")
    return role
