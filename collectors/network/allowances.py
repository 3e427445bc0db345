"""Pacing and quotas, kept in the database because every worker draws on them."""

import time
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from collectors.models import Allowance
from collectors.trouble import Throttled

# A longer wait frees the worker instead.
LONGEST_SLEEP = timedelta(seconds=30)


def wait_for_turn(host: str, pause: float) -> None:
    with transaction.atomic():
        turn = _locked(f"host {host}")
        wait = max(turn.renews_at - timezone.now(), timedelta(0))
        if wait > LONGEST_SLEEP:
            why = _("%(host)s asks for a long pause between pages.") % {"host": host}
            raise Throttled(why, turn.renews_at)
        turn.renews_at = timezone.now() + wait + timedelta(seconds=pause)
        turn.save()
    time.sleep(wait.total_seconds())


@transaction.atomic
def spend(name: str, limit: int, renews_at: datetime) -> bool:
    """Take one unit of a quota, unless it is used up."""
    quota = _locked(name)
    if quota.renews_at <= timezone.now():
        quota.used, quota.renews_at = 0, renews_at
    if quota.used >= limit:
        return False
    quota.used += 1
    quota.save()
    return True


def used(name: str) -> int:
    quota = Allowance.objects.filter(name=name, renews_at__gt=timezone.now()).first()
    return quota.used if quota else 0


def _locked(name: str) -> Allowance:
    rows = Allowance.objects.select_for_update()
    return rows.get_or_create(name=name, defaults={"renews_at": timezone.now()})[0]
