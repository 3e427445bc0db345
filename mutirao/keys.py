"""Tokens, and hashes that only this installation can compute."""

import hashlib
import secrets
from functools import cache

from django.conf import settings


@cache
def derived_key(purpose: str) -> bytes:
    """32 bytes that depend on the secret key and serve one purpose only."""
    return hashlib.sha256(f"{purpose}\0{settings.SECRET_KEY}".encode()).digest()


def keyed_hash(purpose: str, value: str) -> str:
    """A pseudonym for the value, which nobody can test guesses against without the secret."""
    return hashlib.blake2b(value.encode(), key=derived_key(purpose), digest_size=16).hexdigest()


def new_token() -> str:
    return secrets.token_urlsafe(24)


def token_hash(token: str) -> str:
    """What is stored of a token, so that a copy of the database lets nobody in."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
