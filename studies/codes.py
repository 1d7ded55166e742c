"""Unguessable codes and tokens."""

import hashlib
import secrets

from django.utils.crypto import get_random_string

# Nothing here can be misread as something else when it is copied from a slide.
ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def new_code() -> str:
    return get_random_string(16, ALPHABET)


def new_pseudonym() -> str:
    return "p-" + get_random_string(8, ALPHABET)


def new_key() -> str:
    return secrets.token_hex(32)


def new_seed() -> int:
    return secrets.randbits(31)


def new_token() -> str:
    return "sp_" + secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    """What is stored of a token. Tokens are random and long, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()
