"""One's own account: signing up and in, password and API keys."""

from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from mutirao import limits
from mutirao.access import account, for_accounts, for_anyone, for_researchers
from mutirao.accounts import actions
from mutirao.accounts.forms import AccountForm, KeyForm, LoginForm
from mutirao.forms import posted

login = for_anyone(
    auth_views.LoginView.as_view(form_class=LoginForm, template_name="accounts/login.html")
)
logout = for_anyone(auth_views.LogoutView.as_view())


@for_accounts
def landing(request: HttpRequest) -> HttpResponse:
    return redirect("console" if account(request).is_admin else "home")


@for_anyone
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    link = actions.find_link(token)
    data = posted(request)
    form = SetPasswordForm(link.user, data) if link.user else AccountForm(data)
    if form.is_valid():
        user = form.save(commit=False)
        actions.redeem_link(link, user)
        auth.login(request, user)
        return redirect("accounts:landing")
    return render(request, "accounts/link.html", {"form": form, "link": link})


@for_anyone
def sign_up(request: HttpRequest, role: str) -> HttpResponse:
    """Anyone may become a volunteer or a researcher; neither role opens anything private."""
    form = AccountForm(posted(request))
    if form.is_valid():
        limits.spend("sign-up", limits.client_address(request), limit=100, seconds=3600)
        form.instance.role = role
        auth.login(request, form.save())
        target = request.GET.get("next", "")
        is_local = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
        return redirect(target if is_local else "accounts:landing")
    return render(request, "accounts/sign_up.html", {"form": form, "role": role})


@for_accounts
def settings(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/settings.html", {"key_form": KeyForm()})


@for_accounts
def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(account(request), posted(request))
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password was changed."))
        return redirect("accounts:settings")
    return render(request, "accounts/password.html", {"form": form})


@for_researchers
@require_POST
@never_cache
def create_key(request: HttpRequest) -> HttpResponse:
    form = KeyForm(request.POST)
    token = form.is_valid() and actions.create_key(account(request), form.cleaned_data["name"])
    context = {"key_form": KeyForm() if token else form, "token": token}
    return render(request, "accounts/settings.html", context)


@for_researchers
@require_POST
def revoke_key(request: HttpRequest, pk: int) -> HttpResponse:
    account(request).api_keys.filter(pk=pk).delete()
    messages.success(request, _("The key no longer works."))
    return redirect("accounts:settings")
