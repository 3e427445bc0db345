from django.db import models


class Installation(models.Model):
    """The one row that says which secret and which format this database belongs to."""

    format_version = models.PositiveSmallIntegerField()
    key_fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_installation")]


class RateWindow(models.Model):
    """How often one caller has done one thing. In the database, so that it outlives Redis."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)
