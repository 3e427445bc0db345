from django.db import models
from django.db.models import Q

from annotation.models.campaigns import Campaign
from annotation.models.items import Item
from annotation.models.volunteers import Standing, Volunteer


class BallotState(models.TextChoices):
    LENT = "lent"
    EXPIRED = "expired"
    VOTED = "voted"
    SKIPPED = "skipped"


class Encounter(models.Model):
    """All that passes between one volunteer and one item. Times are Unix seconds."""

    item = models.ForeignKey(Item, models.CASCADE, db_index=False)
    volunteer = models.ForeignKey(Volunteer, models.CASCADE, db_index=False)
    state = models.CharField(max_length=8, choices=BallotState)
    label = models.CharField(max_length=40, db_default="")
    # The client's name for this vote, and those of undone votes, which a replay must not revive.
    key = models.CharField(max_length=16, db_default="")
    undone_keys = models.TextField(db_default="")
    # Empty for imported votes.
    voted_at = models.FloatField(null=True)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["item", "volunteer"], name="%(class)s_once"),
            models.CheckConstraint(
                condition=(Q(state=BallotState.VOTED) & ~Q(label=""))
                | (~Q(state=BallotState.VOTED) & Q(label="")),
                name="%(class)s_label_when_voted",
            ),
        ]


class BallotQuerySet(models.QuerySet["Ballot"]):
    def live(self) -> "BallotQuerySet":
        """The votes that count."""
        return self.filter(state=BallotState.VOTED, volunteer__standing=Standing.ACTIVE)


class Ballot(Encounter):
    """A loan, and then the vote that answers it."""

    # Repeats the item's, for the index of loans. To read a campaign's votes, go by item.
    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, db_index=False, db_constraint=False)
    expires_at = models.FloatField(db_default=0)
    # Cast after the loan had expired.
    late = models.BooleanField(db_default=False)
    guideline_version = models.PositiveIntegerField(null=True)
    # `corpus.models.Kind` values, separated by spaces.
    kinds = models.CharField(max_length=120, db_default="")
    # JSON: [start, end] pairs, in code points of the comment's text. Empty if none were marked.
    spans = models.TextField(db_default="")
    network = models.CharField(max_length=16, db_default="")

    objects = BallotQuerySet.as_manager()

    class Meta(Encounter.Meta):
        indexes = [
            models.Index(fields=["volunteer", "item"], name="ballot_of_volunteer"),
            models.Index(
                fields=["campaign", "volunteer"],
                condition=Q(state=BallotState.LENT),
                name="ballot_lent",
            ),
        ]


class GoldCheck(Encounter):
    """An answer to a gold item: outside loans, tallies, agreement and releases."""

    class Meta(Encounter.Meta):
        indexes = [models.Index(fields=["volunteer", "state"], name="check_of_volunteer")]
