"""Researchers, their API tokens and their sign-in links. There is no sign-up: the operator names them."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.urls import reverse

from studies.codes import digest_of, new_token
from studies.errors import Refusal
from studies.models import ApiToken


def ensure_researcher(name: str) -> User:
    """The researcher of this name. A new one has no password until they set one."""
    name = User.normalize_username(name)
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Refusal(f"“{name}” cannot be a name. Use up to 150 letters, digits and @ . + - _.") from None
    return User.objects.filter(username=name).first() or User.objects.create_user(name)


def issue_token(user: User, name: str) -> str:
    """A new API token. Only its digest is kept, so it cannot be shown again."""
    token = new_token()
    ApiToken.objects.create(user=user, name=name, digest=digest_of(token))
    return token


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
