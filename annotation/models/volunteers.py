from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from mutirao.keys import new_token

# This many arrivals within a few minutes are a classroom, or one person with a script.
BURST = 20


class Invitation(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    name = models.CharField(_("who it is for"), max_length=80)
    seats = models.PositiveIntegerField(_("seats"), null=True, blank=True)
    # One person's: opening it again, on any device, continues as the same volunteer.
    personal = models.BooleanField(_("personal link"), default=False)
    taken = models.PositiveIntegerField(default=0)
    revoked = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    # The most volunteers that joined within a few minutes, as of the last review.
    burst = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(seats=None) | models.Q(taken__lte=models.F("seats")),
                name="seats_not_exceeded",
            )
        ]

    @property
    def is_flagged(self) -> bool:
        return self.burst >= BURST

    @property
    def path(self) -> str:
        return f"{reverse('annotation:welcome', args=[self.campaign.slug])}?invite={self.token}"


class Standing(models.TextChoices):
    ACTIVE = "active", _("Counting")
    HELD = "held", _("Votes held")
    EXCLUDED = "excluded", _("Excluded")


class Flag(models.TextChoices):
    CONSTANT = "constant", _("Nearly always the same answer")
    RANDOM = "random", _("Answers unrelated to the comments")
    FAST = "fast", _("Faster than anyone can read")


class Volunteer(models.Model):
    """One person in one campaign: a cookie or a token, never an address."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="volunteers")
    # The first half of their token. The signed half needs the secret key.
    handle = models.CharField(max_length=64, unique=True, default=new_token)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    invitation = models.ForeignKey(Invitation, models.SET_NULL, null=True)
    # Also when they consented. Empty for people whose votes were imported.
    joined_at = models.DateTimeField(null=True)
    # Only an active volunteer's votes are live.
    standing = models.CharField(max_length=8, choices=Standing, default=Standing.ACTIVE)
    # What they had when their whole link was excluded, to be given back with it.
    standing_before = models.CharField(max_length=8, blank=True)
    avoided_topics = models.PositiveIntegerField(default=0)

    # Votes and gold checks together: a count without the checks would give them away.
    answers = models.PositiveIntegerField(default=0)
    # For each queue, the turn up to which nothing is new to them.
    cursors = models.CharField(max_length=100, default="0 0 0 0")
    # The Unix time at which their rate allowance will be whole again.
    rested_at = models.FloatField(default=0)

    # The last review's findings: a `consensus.Reliability` as JSON, its summary, and suspicions.
    reliability = models.TextField(blank=True)
    accuracy = models.FloatField(null=True)
    flags = models.CharField(max_length=60, blank=True)
    # When an admin last vouched for them. Only what they do afterwards can flag them again.
    vouched_at = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_volunteer_per_account")
        ]

    @property
    def flag_names(self) -> list[str]:
        return [str(Flag(flag).label) for flag in self.flags.split()]
