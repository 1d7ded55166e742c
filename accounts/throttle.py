"""Limits on guessing passwords. They are counted in the database, so they hold across processes and restarts.

A browser that has signed in before has tries of its own, which no stranger can use up. All other browsers share
limits that widen from one browser to one address to the name, so that a single stranger exhausts only the first.
"""

from collections.abc import Iterator
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address
from math import ceil
from typing import Any, cast

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.throttling import BaseThrottle

from studies.codes import new_code
from studies.errors import TooMany
from studies.models import Guess, KnownAddress

WINDOW = timedelta(hours=1)
MOST_GUESSES = {"browser": 20, "name at address": 50, "name": 100, "address": 100}
KNOWN_FOR = timedelta(days=365)


def user_with_password(request: HttpRequest, name: str, password: str) -> User | None:
    """The researcher, if the password is theirs. Only wrong passwords count towards the limits."""
    name = User.normalize_username(name.strip())
    user, address = User.objects.filter(username=name).first(), _address(request)
    own = _own_browser(request, user) if user else ""
    browser = own or f"{address} {request.COOKIES.get(settings.CSRF_COOKIE_NAME, '')}"
    Guess.objects.filter(created__lt=timezone.now() - WINDOW).delete()
    # Stored before it is counted or checked, so that guesses sent side by side do not all get through.
    guess = Guess.objects.create(name=_digest(name), address=address, browser=_digest(browser))
    for limit, others in _counts(guess, user, own=bool(own)):
        if blocking := others.exclude(pk=guess.pk).order_by("-id")[MOST_GUESSES[limit] - 1 :].first():
            guess.delete()
            minutes = max(1, ceil((blocking.created + WINDOW - timezone.now()) / timedelta(minutes=1)))
            raise TooMany(
                f"Too many wrong passwords. Try again in {minutes} min. Until then, use another browser in which "
                "you have signed in before, or a sign-in link."
            )
    user = authenticate(username=name, password=password)
    if not isinstance(user, User):
        return None
    guess.delete()
    return user


def remember_browser(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Know the browser and the address of whoever has just signed in."""
    user = cast(User, request.user)
    KnownAddress.objects.filter(used__lt=timezone.now() - KNOWN_FOR).delete()
    KnownAddress.objects.update_or_create(user=user, address=_address(request))
    response.set_signed_cookie(
        _cookie(user),
        new_code(),
        salt=user.get_session_auth_hash(),
        max_age=KNOWN_FOR,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _counts(guess: Guess, user: User | None, *, own: bool) -> Iterator[tuple[str, QuerySet[Guess]]]:
    at_name = Guess.objects.filter(name=guess.name)
    yield "browser", at_name.filter(browser=guess.browser)
    if own:
        return
    yield "name at address", at_name.filter(address=guess.address)
    yield "address", Guess.objects.filter(address=guess.address)
    if not (user and user.known_addresses.filter(address=guess.address).exists()):
        yield "name", at_name


def _own_browser(request: HttpRequest, user: User) -> str:
    """The cookie is signed with the password, so whoever knew an earlier one has no tries of their own."""
    known = request.get_signed_cookie(_cookie(user), "", user.get_session_auth_hash(), KNOWN_FOR)
    return known or (request.user == user and request.session.session_key) or ""


def _cookie(user: User) -> str:
    return f"standpoint_known_{user.pk}"


def _address(request: Any) -> str:
    text = BaseThrottle().get_ident(request) or ""
    try:
        address = ip_address(text)
    except ValueError:
        return _digest(text)
    if isinstance(address, IPv6Address):
        # One connection has a whole network of these.
        text = str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return _digest(text)


def _digest(text: str) -> str:
    # People type their password into the name's field.
    return salted_hmac("standpoint.guess", text, algorithm="sha256").hexdigest()
