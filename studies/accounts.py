"""Researchers, their API tokens and their sign-in links. There is no sign-up: others name them."""

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.urls import reverse

from studies.codes import digest_of, new_token
from studies.errors import Missing, Refusal
from studies.models import ApiToken


def checked_name(name: str) -> str:
    name = User.normalize_username(name)
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Refusal(
            f"“{name[:200]}” cannot be a name. Use up to 150 letters, digits and @ . + - _."
        ) from None
    return name


def ensure_researcher(name: str) -> User:
    """The researcher of this name. A new one has no password until they set one."""
    name = checked_name(name)
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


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


def issue_token(user: User, name: str) -> str:
    """A new API token. Only its digest is kept, so it cannot be shown again."""
    if not 0 < len(name.strip()) <= 100:
        raise Refusal("Give the token a name of up to 100 characters.")
    token = new_token()
    ApiToken.objects.create(user=user, name=name.strip(), digest=digest_of(token))
    return token


def revoke_token(user: User, token_id: int) -> None:
    deleted, _ = ApiToken.objects.filter(user=user, pk=token_id).delete()
    if not deleted:
        raise Missing("You have no such token. It may have been revoked already.")


def sign_in_path(user: User) -> str:
    """A link that signs the user in. It stops working once they have signed in, or after three days."""
    return reverse("sign-in-link", args=[user.pk, default_token_generator.make_token(user)])


def user_of_sign_in_link(user_id: int, key: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, key):
        raise Refusal(
            "This sign-in link has been used or has expired. `standpoint signin NAME` prints a new one."
        )
    return user
