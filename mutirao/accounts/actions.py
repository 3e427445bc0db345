"""Making and changing accounts."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from mutirao.accounts.models import AccountLink, ApiKey, Role, User
from mutirao.errors import Conflict, Missing
from mutirao.keys import new_token, token_hash

LINK_LIFE = timedelta(days=3)


def make_link(role: str, *, user: User | None = None, first_admin: bool = False) -> str:
    """The path of a new one-time link. It cannot be shown again."""
    token = new_token()
    AccountLink.objects.create(
        token_hash=token_hash(token),
        role=role,
        user=user,
        first_admin=first_admin,
        expires_at=timezone.now() + LINK_LIFE,
    )
    return reverse("accounts:link", args=[token])


def first_admin_link() -> str | None:
    if User.objects.filter(role=Role.ADMIN).exists():
        return None
    return make_link(Role.ADMIN, first_admin=True)


def find_link(token: str) -> AccountLink:
    links = AccountLink.objects.filter(token_hash=token_hash(token), expires_at__gt=timezone.now())
    if link := links.first():
        return link
    raise Missing("This link has expired or was already used. Ask an admin for a new one.")


@transaction.atomic
def redeem_link(link: AccountLink, user: User) -> None:
    """Save the user, unless another request has just used the link."""
    deleted, _ = AccountLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise Missing("This link has expired or was already used. Ask an admin for a new one.")
    if link.user is None:
        user.role = link.role
    user.save()
    if user.is_admin:
        # Links printed by earlier starts may still sit in a log.
        AccountLink.objects.filter(first_admin=True).delete()


def change_access(user: User, *, role: str, active: bool, by: User) -> None:
    if user == by:
        raise Conflict("You cannot change your own role. Ask another admin.")
    user.role, user.is_active = role, active
    user.save(update_fields=["role", "is_active"])


def create_key(user: User, name: str) -> str:
    """A new API key. It cannot be shown again."""
    token = f"mut_{new_token()}"
    ApiKey.objects.create(user=user, name=name, token_hash=token_hash(token))
    return token
