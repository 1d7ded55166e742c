"""Researchers, their API tokens and their sign-in links. There is no sign-up: others name them."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from studies.access import study_for
from studies.codes import digest_of, new_token
from studies.errors import Refusal, Unauthenticated, or_missing
from studies.models import ApiToken, Invitation, InvitedAccount


class SignInLinks(PasswordResetTokenGenerator):
    key_salt = "standpoint.sign-in"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        # Django's own drops the fraction of the second, and a link would then outlive a sign-in in that second.
        return f"{super()._make_hash_value(user, timestamp)}{user.last_login and user.last_login.microsecond}"


def checked_name(name: str) -> str:
    name = User.normalize_username(name)
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Refusal(
            f"“{name[:200]}” cannot be a name. Use up to 150 letters, digits and @ . + - _, with no spaces."
        ) from None
    return name


def ensure_researcher(name: str, *, same_person: bool = False) -> User:
    """The researcher whom the operator means by this name. A new one has no password until they set one.

    Anybody may be behind an account that an invitation made. Unless the operator knows them to be the
    `same_person`, they lose their password, their sessions and their tokens.
    """
    name = checked_name(name)
    with transaction.atomic():
        user = User.objects.select_for_update().filter(username=name).first()
        if user is None:
            return User.objects.create_user(name)
        if is_unclaimed(user):
            user.memberships.update(invited=False)
        elif is_held_by_invitee(name) and not same_person:
            user.set_unusable_password()
            user.save(update_fields=["password"])
            user.api_tokens.all().delete()
            user.known_addresses.all().delete()
            Invitation.objects.filter(inviter=user).update(inviter=None)
        InvitedAccount.objects.filter(user=user).delete()
    return user


def is_unclaimed(user: User) -> bool:
    """Whether an invitation made the account, and nobody has chosen its password yet."""
    return not user.has_usable_password() and InvitedAccount.objects.filter(user=user).exists()


def is_held_by_invitee(name: str) -> bool:
    account = InvitedAccount.objects.filter(user__username=checked_name(name)).first()
    return account is not None and account.user.has_usable_password()


def set_password(user: User, password: str, again: str) -> None:
    """This ends the user's sessions, and the links that were made for them."""
    if password != again:
        raise Refusal("The two passwords differ.")
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refusal("\n".join(error.messages)) from None
    user.set_password(password)
    user.save(update_fields=["password"])


def issue_token(user: User, name: str, *, read_only: bool = False, study: str | None = None) -> str:
    """A new API token, perhaps for the study with this slug alone. Only its digest is kept."""
    if not 0 < len(name.strip()) <= 100:
        raise Refusal("Give the token a name of up to 100 characters.")
    only = None if study is None else study_for(user, study)
    token = new_token()
    user.api_tokens.create(name=name.strip(), digest=digest_of(token), read_only=read_only, study=only)
    return token


def tokens_of(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.select_related("study").order_by("-id")


def use_token(secret: str) -> ApiToken:
    tokens = ApiToken.objects.select_related("user", "study")
    token = tokens.filter(digest=digest_of(secret), user__is_active=True).first()
    if token is None:
        raise Unauthenticated("This is no researcher's token. `standpoint token NAME` prints one.")
    now = timezone.now()
    if token.last_used is None or now - token.last_used > timedelta(minutes=1):
        # A full disk must not keep people from downloading their data.
        with suppress(OperationalError):
            tokens.filter(pk=token.pk).update(last_used=now)
    return token


def revoke_token(user: User, token_id: int) -> ApiToken:
    found = user.api_tokens.filter(pk=token_id).first()
    token = or_missing(found, "You have no such token. It may have been revoked already.")
    token.delete()
    return token


def sign_in_path(user: User) -> str:
    """A link that signs the user in. It stops working once they have signed in, or after three days."""
    return reverse("sign-in-link", args=[user.pk, SignInLinks().make_token(user)])


def user_of_sign_in_link(user_id: int, key: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not SignInLinks().check_token(user, key):
        raise Refusal(
            "This sign-in link has been used or has expired. `standpoint signin NAME` prints a new one."
        )
    # Only the operator makes such a link, so invitations no longer decide who holds the account.
    return ensure_researcher(user.username)
