from typing import Any

from django.utils.translation import gettext_lazy as _

from mutirao.accounts import actions
from mutirao.accounts.models import User
from mutirao.jobs.registry import job
from mutirao.jobs.work import Work


@job("accounts.mail_reset", _("Send a password link"), routine=True)
def mail_reset(work: Work) -> dict[str, Any]:
    for user in User.objects.filter(pk__in=work.params["users"]):
        actions.mail_reset_link(user)
    return {}
