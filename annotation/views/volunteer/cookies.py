"""What a browser keeps: which volunteer it is, and which guide it has shown them.

An account's cookie is signed together with the session's, and carries a stamp of the password. So
the voting API notices a sign-out, here or by a new password elsewhere, without reading the session.
"""

from hmac import compare_digest

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from annotation.models import Campaign, Volunteer
from annotation.voting.tokens import Claim, cookie_name, handle_in, stamp_of, token_for
from mutirao.keys import keyed_hash
from mutirao.web.access import account
from mutirao.web.api import bearer_token

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def claim_of(request: HttpRequest, slug: str) -> Claim | None:
    """Whoever calls the API: a token's bearer, the signed-in account, or else a visitor."""
    if not (token := bearer_token(request)) and (claim := _account_in(request, slug)):
        return claim
    handle = handle_in(token or request.COOKIES.get(cookie_name(slug), ""))
    return Claim(handle) if handle else None


def visitor_handles(request: HttpRequest, slug: str | None = None) -> list[str]:
    """Who this browser is without an account, in one campaign or in each."""
    prefix = cookie_name("")
    names = [cookie_name(slug)] if slug else [n for n in request.COOKIES if n.startswith(prefix)]
    return [handle for name in names if (handle := handle_in(request.COOKIES.get(name, "")))]


def was_signed_out(request: HttpRequest, campaign: Campaign) -> bool:
    return not request.user.is_authenticated and _account_cookie(campaign.slug) in request.COOKIES


def remember(request: HttpRequest, response: HttpResponse, volunteer: Volunteer) -> HttpResponse:
    if not is_signed_in_as(request, volunteer):
        return remember_visitor(response, volunteer)
    slug = volunteer.campaign.slug
    if volunteer.handle in visitor_handles(request, slug):  # or it would outlast the session
        response.delete_cookie(cookie_name(slug))
    claim = Claim(volunteer.handle, stamp_of(account(request).password))
    return _keep(response, _account_cookie(slug), _signed(claim, request.session.session_key or ""))


def remember_visitor(response: HttpResponse, volunteer: Volunteer) -> HttpResponse:
    slug = volunteer.campaign.slug
    response.delete_cookie(_account_cookie(slug))
    return _keep(response, cookie_name(slug), token_for(volunteer.handle))


def forget(request: HttpRequest, response: HttpResponse, volunteer: Volunteer) -> HttpResponse:
    slug = volunteer.campaign.slug
    if volunteer.handle in visitor_handles(request, slug):
        response.delete_cookie(cookie_name(slug))
    response.delete_cookie(_account_cookie(slug))
    return response


def is_signed_in_as(request: HttpRequest, volunteer: Volunteer) -> bool:
    return request.user.is_authenticated and volunteer.user_id == request.user.pk


def remember_guide(response: HttpResponse, campaign: Campaign) -> HttpResponse:
    return _keep(response, f"guide-{campaign.slug}", str(campaign.guideline_version))


def has_older_guide(request: HttpRequest, campaign: Campaign) -> bool:
    """Votes record the guide's current version, so whoever read another must be told."""
    return request.COOKIES.get(f"guide-{campaign.slug}", "1") != str(campaign.guideline_version)


def _account_cookie(slug: str) -> str:
    return f"account-{slug}"


def _account_in(request: HttpRequest, slug: str) -> Claim | None:
    signed = request.COOKIES.get(_account_cookie(slug), "")
    session = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    claim = Claim(*signed.split(".")[:2])
    is_true = session and signed.isascii() and compare_digest(signed, _signed(claim, session))
    return claim if is_true else None


def _signed(claim: Claim, session: str) -> str:
    said = ".".join(claim)
    return f"{said}.{keyed_hash('volunteer in a session', f'{said} {session}')}"


def _keep(response: HttpResponse, name: str, value: str) -> HttpResponse:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax")
    return response
