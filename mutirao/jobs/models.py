from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from mutirao.jobs import registry


class Status(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (Status.WAITING, Status.RUNNING)
MAX_DEATHS = 3


class Job(models.Model):
    """One piece of long work. The row is the truth; a Celery message only points at it."""

    kind = models.CharField(max_length=60)
    subject = models.CharField(max_length=200, blank=True)
    params = models.JSONField(default=dict)
    # Jobs that share a key never wait side by side.
    key = models.CharField(max_length=100, blank=True)
    queue = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    # Rises with each claim. A worker writes only while its number is current.
    attempt = models.PositiveIntegerField(default=0)
    deaths = models.PositiveSmallIntegerField(default=0)
    inline = models.BooleanField(default=False)

    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    note = models.CharField(max_length=300, blank=True)
    checkpoint = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    language = models.CharField(max_length=10)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now)
    dispatched_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["status", "not_before"]), models.Index(fields=["key"])]

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def definition(self) -> registry.Kind:
        return registry.kind_named(self.kind)

    @property
    def for_log(self) -> dict[str, int | str]:
        return {"job": self.pk, "kind": self.kind}

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def postponed(self) -> bool:
        return self.status == Status.WAITING and self.not_before > timezone.now()

    @property
    def overdue(self) -> bool:
        """Due for a while, and no worker has taken it."""
        waited = timezone.now() - self.not_before
        return self.status == Status.WAITING and waited.total_seconds() > 15
