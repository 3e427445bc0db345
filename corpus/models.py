from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpus.platforms import FILE


class Kind(models.TextChoices):
    """The ten kinds of intolerance in Bispo (2018), Table 5."""

    APPEARANCE = "appearance", _("Appearance")
    CLASS = "class", _("Social class")
    DISABILITY = "disability", _("Disability or illness")
    LGBT = "lgbt", _("LGBT-phobia")
    MISOGYNY = "misogyny", _("Misogyny")
    POLITICS = "politics", _("Politics")
    AGE = "age", _("Age")
    RACISM = "racism", _("Racism")
    RELIGION = "religion", _("Religion")
    XENOPHOBIA = "xenophobia", _("Xenophobia")


class Purpose(models.TextChoices):
    CORPUS = "corpus"
    # None of these feeds a campaign that takes "all sources".
    SAMPLE = "sample"
    GOLD = "gold"
    # The texts that came with one campaign's imported votes. Another may name it as a source.
    IMPORTED = "imported"
    # A job is deleting its comments. It takes no new ones, and feeds no campaign.
    DELETING = "deleting"


class HiddenFor(models.TextChoices):
    """Why a comment is hidden, from the weakest reason to the strongest."""

    EXPIRED = "expired"  # past its platform's retention limit
    UPSTREAM = "upstream"  # deleted or changed where it was posted
    ERASURE = "erasure"


class Source(models.Model):
    """A named batch of comments. Writers lock its row, which keeps the counters exact."""

    name = models.CharField(_("name"), max_length=100)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.CORPUS)
    comment_count = models.BigIntegerField(default=0)
    lexicon_count = models.BigIntegerField(default=0)
    # These two tell a campaign whether there is anything that it has not looked at.
    last_comment_id = models.BigIntegerField(default=0)
    rematches = models.PositiveIntegerField(default=0)
    # Of its comments' own columns.
    column_names = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="source_name_in_any_case")]

    def __str__(self) -> str:
        return self.name


class Comment(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="comments", db_index=False)
    platform = models.CharField(max_length=20)
    # Where `external_id` is unique: "platform:host", or "source:ID" for a file's own ids.
    namespace = models.CharField(max_length=300)
    external_id = models.CharField(max_length=500, null=True)  # noqa: DJ001 (NULLs never clash)

    text = models.TextField()
    # The text before scrubbing; empty if scrubbing changed nothing or it was purged.
    original = models.TextField(blank=True)
    # Of the original, keyed: tells a repeated row from another one, even after a purge.
    digest = models.BigIntegerField()
    # Comments that share it are voted on once (see `text_key_of`). Also a ready-made shuffle.
    text_key = models.BigIntegerField()
    lexicon_hit = models.BooleanField()

    title = models.TextField(blank=True)
    parent_text = models.TextField(blank=True)
    # Those two with their names, where scrubbing took any out. They are purged with `original`.
    original_title = models.TextField(null=True)  # noqa: DJ001
    original_parent_text = models.TextField(null=True)  # noqa: DJ001
    parent_external_id = models.CharField(max_length=500, blank=True)
    url = models.TextField(blank=True)
    author_hash = models.CharField(max_length=32, blank=True)
    posted_at = models.DateTimeField(null=True)
    # Its file's or collector's other columns, as scrubbed texts by name; NULL if there are none.
    columns = models.JSONField(null=True)
    # Those that scrubbing changed, as they came. They are purged with `original`.
    original_columns = models.JSONField(null=True)
    # When it was last seen at its source; retention limits count from here.
    collected_at = models.DateTimeField(default=timezone.now)
    # Its text is neither shown nor released. Only `corpus.actions.hiding` writes these two.
    hidden = models.BooleanField(db_default=False)
    hidden_for = models.CharField(max_length=10, choices=HiddenFor, null=True)  # noqa: DJ001

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["namespace", "external_id"], name="comment_id_once"),
            models.UniqueConstraint(
                fields=["source", "digest"],
                condition=models.Q(external_id=None),
                name="comment_text_once",
            ),
        ]
        indexes = [
            models.Index(fields=["source", "lexicon_hit", "text_key"], name="comment_draw"),
            # Without it, a release looks for each of its texts in every source.
            models.Index(
                fields=["text_key"], condition=~models.Q(platform=FILE), name="comment_on_platform"
            ),
        ]

    @property
    def written(self) -> str:
        """The text as its author wrote it, as far as that is still known."""
        return self.original or self.text


class Tombstone(models.Model):
    """A keyed hash of an erased comment's id or text, which keeps it from coming back."""

    key = models.CharField(max_length=32, primary_key=True)


class BarredText(models.Model):
    """An erased text's `corpus.text.copies.Signature`, which keeps its copies out."""

    signature = models.JSONField()


class Expression(models.Model):
    """An entry of the capture lexicon. Parts joined by "+" may stand anywhere in a comment."""

    text = models.CharField(_("expression"), max_length=120)
    kind = models.CharField(_("kind"), max_length=12, choices=Kind)

    class Meta:
        ordering = ["kind", "text"]
        verbose_name = _("expression")
        constraints = [models.UniqueConstraint(fields=["text", "kind"], name="expression_once")]


class Upload(models.Model):
    """A file that waits for its columns to be chosen, and is deleted once imported."""

    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads/")
    created_at = models.DateTimeField(default=timezone.now)


class KeptName(models.Model):
    """A full name that scrubbing leaves, such as a public figure's."""

    key = models.CharField(max_length=120, unique=True)
    name = models.CharField(max_length=120)


class Redaction(models.Model):
    """A word that an admin took out of a text, as `corpus.text.scrubbing.redactions` numbers it."""

    text = models.BigIntegerField()
    word = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "word"], name="redaction_once")]


class Rescrub(models.Model):
    """Stored comments that are still to be scrubbed again: those whose id is past `after`."""

    after = models.BigIntegerField(default=0)
    # An upgrade changed the rules, so nothing may be served before this is done.
    new_rules = models.BooleanField(default=False)
