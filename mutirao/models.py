from django.db import models


class Installation(models.Model):
    """The one row that says which secret and which format this database belongs to."""

    format_version = models.PositiveSmallIntegerField()
    key_fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_installation")]


class Pulse(models.Model):
    """When a worker or the scheduler last said that it was alive."""

    part = models.CharField(max_length=20)
    host = models.CharField(max_length=255)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["part", "host"], name="pulse_once")]


class RateWindow(models.Model):
    """How often one caller has done one thing. In the database, so that it outlives Redis."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)
