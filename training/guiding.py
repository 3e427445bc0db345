"""Scoring a guided campaign's pool, so that volunteers meet more of what it looks for."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from annotation import guidance
from annotation.models import Campaign, Ledger
from mutirao.jobs.actions import enqueue
from mutirao.jobs.models import UNFINISHED, Job
from training import registry
from training.models import Guiding

if TYPE_CHECKING:
    from training.model import Model

_MOST_LABELS = 20_000


def guide_campaigns() -> None:
    for campaign in Campaign.objects.filter(guided=True, is_paused=False):
        key = f"guide {campaign.pk}"
        if is_due(campaign) and not Job.objects.filter(key=key, status__in=UNFINISHED).exists():
            current = registry.in_use(campaign)
            queue = registry.queue_for(current.run) if current else ""
            params = {"campaign": campaign.pk}
            enqueue("training.guide", params, subject=campaign.title, key=key, queue=queue)


def is_due(campaign: Campaign) -> bool:
    """Whether another model is in use, or enough labels have come since the last scoring."""
    if not campaign.guided:
        return False
    last = Guiding.objects.filter(campaign=campaign).first() or Guiding()
    current = registry.in_use(campaign)
    wanted = 10 if guidance.needs_suggestions(campaign) else max(20, last.labels // 20)
    return (
        last.contest != (current.pk if current else 0) or _decided(campaign) - last.labels >= wanted
    )


def refresh(campaign: Campaign, progress: Callable[[float], None]) -> int:
    """Replace the suggestions, and return how many comments were scored.

    Where abuse is rare, no model wins a contest for hundreds of labels. So a quick one, of which
    only the ranking matters, is fitted here; the model in use, if any, has half the say.
    """
    import numpy as np

    from training import archives
    from training.classifiers.base import portion

    current = registry.in_use(campaign)
    # Written first, so that a scoring that fails is not tried again until something changes.
    state = {"labels": _decided(campaign), "contest": current.pk if current else 0}
    Guiding.objects.update_or_create(campaign=campaign, defaults=state)
    quick = _quick_model(campaign, portion(progress, 0, 0.2))
    models = [each for each in (quick, current and archives.load(current.run)) if each]
    pool = dict(guidance.candidates(campaign)) if models else {}
    scores = np.zeros(len(pool))
    for number, model in enumerate(models):
        watch = portion(progress, 0.2 + 0.4 * number, 0.6 + 0.4 * number)
        scores += model.alarm(model.probabilities(list(pool.values()), watch)) / len(models)
    guidance.suggest(campaign, dict(zip(pool, scores.tolist(), strict=True)))
    return len(pool)


def _decided(campaign: Campaign) -> int:
    return Ledger.objects.get(campaign=campaign).decided


def _quick_model(campaign: Campaign, progress: Callable[[float], None]) -> "Model | None":
    """Abusive against the rest, on the newest labels that no release keeps for testing."""
    from releases.snapshot import labelled_texts
    from training.data import Data, Row
    from training.fitting import LEAST_PER_LABEL, LEAST_ROWS, Recipe, fit

    release = campaign.releases.filter(withdrawn_at=None).first()
    tested = {row.id for row in labelled_texts(release) if row.split == "test"} if release else ()
    decided = campaign.items.releasable().exclude(label="").order_by("-turn")[:_MOST_LABELS]
    rows = [
        Row(str(pk), text, "abusive" if label in campaign.abusive_labels else "clean")
        for pk, text, label in decided.values_list("pk", "comment__text", "label")
        if pk not in tested
    ]
    counts = Counter(row.label for row in rows)
    if len(rows) < LEAST_ROWS or min(counts["abusive"], counts["clean"]) < LEAST_PER_LABEL:
        return None
    return fit(Recipe("linear"), Data(campaign.slug, rows), progress)
