"""A volunteer's token: a stored handle, and a signature that the database does not hold."""

from hmac import compare_digest
from typing import NamedTuple

from mutirao.keys import keyed_hash


class Claim(NamedTuple):
    """Who a request says it is, once its signature has been checked."""

    handle: str
    # Of the password that an account signed in with. Empty for a volunteer's own token.
    stamp: str = ""

    def holds(self, password: str | None) -> bool:
        """`password` is the stored hash of the volunteer's account, if that is still active."""
        return not self.stamp or (password is not None and self.stamp == stamp_of(password))


def stamp_of(password: str) -> str:
    return keyed_hash("password of a volunteer", password)


def token_for(handle: str) -> str:
    return f"{handle}.{keyed_hash('volunteer', handle)}"


def handle_in(token: str) -> str | None:
    handle = token.partition(".")[0]
    return handle if token.isascii() and compare_digest(token, token_for(handle)) else None


def cookie_name(slug: str) -> str:
    return f"volunteer-{slug}"
