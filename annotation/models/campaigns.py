from functools import cached_property
from typing import Any
from zlib import crc32

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation import protocols
from annotation.languages import in_language
from annotation.maths.consensus import UNSURE, Rule
from annotation.protocols.schemes import Scheme, scheme_of
from corpus.models import Purpose, Source

MAX_PANEL, MAX_PILOT, MAX_QUOTA = 25, 1000, 1_000_000
ASSISTED_PANEL = 3


class Campaign(models.Model):
    class Stop(models.TextChoices):
        THREE = "three", _("Three votes of one kind")
        MAJORITY = "majority", _("A majority of the votes per comment, as soon as there is one")
        ALL = "all", _("All the votes per comment, and then their majority")
        CONFIDENCE = "confidence", _("Enough confidence, weighing each volunteer's reliability")
        ASSISTED = "assisted", _("One vote if a model confidently agrees, or else two of three")

    slug = models.SlugField(_("short name"), max_length=50, unique=True)
    title = models.CharField(_("title"), max_length=120)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    contact = models.CharField(_("who is responsible"), max_length=200, blank=True)
    support_url = models.URLField(_("support link"), default="https://cvv.org.br/")
    is_public = models.BooleanField(_("open to anyone"), default=False)
    is_paused = models.BooleanField(_("paused"), default=False)
    # Made-up comments and simulated votes, which must be marked wherever they go.
    is_sample = models.BooleanField(default=False)
    # With none listed, the campaign takes every source, future ones too.
    sources = models.ManyToManyField(Source, through="CampaignSource", verbose_name=_("sources"))

    # `Protocol.as_data()`. Once there are votes, no change may alter what they have said.
    protocol_data = models.JSONField(_("questions"))
    guideline_version = models.PositiveIntegerField(default=1)
    consent_version = models.PositiveIntegerField(default=1)
    gives_certificates = models.BooleanField(_("give certificates of hours"), default=True)
    # What Prolific's participants are shown once they reach the quota.
    completion_code = models.CharField(_("completion code"), max_length=40, blank=True)

    stop = models.CharField(_("a label needs"), max_length=10, choices=Stop, default=Stop.THREE)
    votes_per_item = models.PositiveSmallIntegerField(
        _("votes per comment"),
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_PANEL)],
    )
    threshold = models.FloatField(
        _("confidence needed"),
        default=0.95,
        validators=[MinValueValidator(0.6), MaxValueValidator(0.999)],
    )
    # The last analysis's `log_prior` and `newcomer`, for `consensus.Rule`.
    calibration = models.JSONField(default=dict)
    has_gold = models.BooleanField(default=False)
    has_urgent = models.BooleanField(default=False)

    # How many items go to everyone. Back at 0 the pilot is over, and its items go by the rule.
    pilot = models.PositiveIntegerField(
        _("comments in the pilot"), default=0, validators=[MaxValueValidator(MAX_PILOT)]
    )
    # How many items have been chosen for it.
    pilot_drawn = models.PositiveIntegerField(default=0)
    quota = models.PositiveIntegerField(
        _("comments per volunteer"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_QUOTA)],
    )

    guided = models.BooleanField(_("let the model suggest comments"), default=False)
    random_share = models.PositiveSmallIntegerField(
        _("share that stays random (%)"),
        default=10,
        validators=[MinValueValidator(5), MaxValueValidator(95)],
    )
    # Once a model has chosen here, what it left behind is no random sample either.
    model_has_chosen = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("campaign")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("annotation:dashboard", args=[self.slug])

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        super().refresh_from_db(*args, **kwargs)
        for derived in ("protocol", "rule", "has_had_gold", "has_selection", "screen_version"):
            vars(self).pop(derived, None)

    @cached_property
    def protocol(self) -> protocols.Protocol:
        return protocols.load(self.protocol_data)

    @cached_property
    def rule(self) -> Rule:
        if self.is_assisted:
            return Rule(self.labels, panel=ASSISTED_PANEL, assisted=True, **self.calibration)
        return Rule(
            self.labels,
            self.threshold if self.stop == self.Stop.CONFIDENCE else None,
            panel=self.votes_per_item if self.stop in (self.Stop.MAJORITY, self.Stop.ALL) else 0,
            hears_all=self.stop == self.Stop.ALL,
            **self.calibration,
        )

    @property
    def is_assisted(self) -> bool:
        return self.stop == self.Stop.ASSISTED

    @cached_property
    def has_had_gold(self) -> bool:
        return self.has_gold or self.volunteers.filter(goldcheck__isnull=False).exists()

    @cached_property
    def has_selection(self) -> bool:
        """Whether it draws from a list (`CampaignSelection`). That is settled when it is made."""
        return Campaign.objects.filter(pk=self.pk, selection__isnull=False).exists()

    @cached_property
    def screen_version(self) -> str:
        """Changes with the questions and the guide, so that an open page knows to reload."""
        return f"{self.guideline_version}.{crc32(repr(self.protocol).encode())}"

    @property
    def rule_name(self) -> str:
        """As `campaign create --rule` takes it, or "confidence"."""
        if self.stop in (self.Stop.MAJORITY, self.Stop.ALL):
            return f"{self.stop}:{self.rule.panel}"
        return "three-alike" if self.stop == self.Stop.THREE else self.stop

    @property
    def labels(self) -> tuple[str, ...]:
        return self.protocol.labels

    @property
    def abusive_labels(self) -> tuple[str, ...]:
        return self.protocol.abusive_labels

    @property
    def scheme(self) -> Scheme:
        return scheme_of(self.protocol)

    @property
    def asks_kinds(self) -> bool:
        return self.protocol.asks(self.protocol.kinds_key)

    @property
    def asks_spans(self) -> bool:
        return self.protocol.asks(self.protocol.spans_key)

    @property
    def question(self) -> str:
        return in_language(self.protocol.first.text)

    @property
    def label_names(self) -> dict[str, str]:
        return {answer.key: in_language(answer.text) for answer in self.protocol.first.answers}

    @property
    def answer_names(self) -> dict[str, str]:
        return self.label_names | {UNSURE: gettext("Not sure")}

    @property
    def guideline(self) -> "Guideline":
        return self.guidelines.get(version=self.guideline_version)

    def feeding_sources(self) -> models.QuerySet[Source]:
        listed = self.sources.all()
        chosen = models.Q(pk__in=listed) if listed.exists() else models.Q(purpose=Purpose.CORPUS)
        imported = models.Q(purpose=Purpose.IMPORTED, pk__in=self.imports.values("source"))
        return Source.objects.filter(chosen | imported)


class CampaignSource(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE)
    source = models.ForeignKey(Source, models.PROTECT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "source"], name="source_once")]


class Ledger(models.Model):
    """A campaign's running totals. Whoever changes its items or votes holds this row's lock."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    # A new random number whenever the campaign changes, so that processes can cache it.
    revision = models.BigIntegerField()
    # Rises with every change to an item, and gives the item its turn in a queue.
    clock = models.BigIntegerField(default=0)
    # For each queue, a turn up to which it is empty for everyone. It may lag behind, or be missing.
    empty_through = models.JSONField(default=list)
    # No loan expires before this Unix time.
    next_expiry = models.FloatField(default=0)
    votes = models.BigIntegerField(default=0)
    started = models.BigIntegerField(default=0)
    doubtful = models.BigIntegerField(default=0)
    decided = models.BigIntegerField(default=0)
    stuck = models.BigIntegerField(default=0)

    @property
    def votes_per_label(self) -> float | None:
        return self.votes / self.decided if self.decided else None


class Analysis(models.Model):
    """The figures that take a pass over every vote, as of the ledger's `clock`."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True)
    clock = models.BigIntegerField(default=-1)
    figures = models.JSONField(default=dict)
    made_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(default=0)


class Guideline(models.Model):
    """One version of "Como classificar?", in Markdown. Old versions stay: votes refer to them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    pt = models.TextField(_("in Portuguese"), max_length=20_000)
    en = models.TextField(_("in English"), max_length=20_000, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["campaign", "version"], name="version_once")]

    @property
    def text(self) -> str:
        return in_language({"pt": self.pt, "en": self.en})


class Example(models.Model):
    """A comment of the practice round, with its answer and the reason."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="examples")
    text = models.TextField(_("comment"), max_length=2000)
    label = models.CharField(_("right answer"), max_length=40)
    pt = models.TextField(_("explanation in Portuguese"), max_length=1000)
    en = models.TextField(_("explanation in English"), max_length=1000, blank=True)

    class Meta:
        ordering = ["id"]

    @property
    def explanation(self) -> str:
        return in_language({"pt": self.pt, "en": self.en})


class Event(models.Model):
    """The log of decisions about a campaign's volunteers and labels."""

    class Action(models.TextChoices):
        HELD = "held", _("Votes held after failing gold items")
        EXCLUDED = "excluded", _("Excluded")
        INCLUDED = "included", _("Included")
        REVOKED = "revoked", _("Link revoked")
        UNREVOKED = "unrevoked", _("Link working again")
        ERASED = "erased", _("Identity erased")
        RULED = "ruled", _("Label set by a reviewer")
        UNRULED = "unruled", _("Decision taken back")
        DISCARDED = "discarded", _("Taken out of the campaign")
        PROTOCOL = "protocol", _("Questions changed")
        REOPENED = "reopened", _("Reopened for new votes")
        SETTINGS = "settings", _("Settings changed")
        RESIZED = "resized", _("Size of the sample changed")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    # Nobody, when the product acted by itself.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    action = models.CharField(max_length=12, choices=Action)
    # Whom or what it was about: `volunteers`, `link`, `item`, `label` or `fields`.
    about = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
