"""Limits on guessing passwords. They are counted in the database, so they hold across processes and restarts."""

from datetime import timedelta
from math import ceil

from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studies.errors import TooMany
from studies.models import Guess

WINDOW = timedelta(hours=1)
MOST_GUESSES = {"name": 20, "address": 100}


def user_with_password(name: str, password: str, address: str) -> User | None:
    """The researcher, if the password is theirs. Only wrong passwords count towards the limits."""
    name = User.normalize_username(name.strip())
    Guess.objects.filter(created__lt=timezone.now() - WINDOW).delete()
    # Stored before it is counted or checked, so that guesses sent side by side do not all get through.
    guess = Guess.objects.create(name=_digest(name), address=_digest(address))
    for field, most in MOST_GUESSES.items():
        others = Guess.objects.filter(**{field: getattr(guess, field)}).exclude(pk=guess.pk)
        if blocking := others.order_by("-id")[most - 1 :].first():
            guess.delete()
            minutes = max(1, ceil((blocking.created + WINDOW - timezone.now()) / timedelta(minutes=1)))
            raise TooMany(f"Too many wrong passwords. Try again in {minutes} min, or use a sign-in link.")
    user = authenticate(username=name, password=password)
    if not isinstance(user, User):
        return None
    guess.delete()
    return user


def _digest(text: str) -> str:
    # People type their password into the name's field.
    return salted_hmac("standpoint.guess", text, algorithm="sha256").hexdigest()
