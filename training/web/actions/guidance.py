"""Scoring a guided campaign's pool, so that volunteers meet more of what it looks for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from annotation.actions import guidance
from annotation.models import Campaign, Ledger
from annotation.protocols.questions import HATE
from mutirao.jobs.actions import enqueue
from mutirao.jobs.models import UNFINISHED, Job
from training.starter import STARTER
from training.web.actions import registry
from training.web.models import Guidance, Run

if TYPE_CHECKING:
    import numpy as np

_MOST_LABELS = 20_000
# Against a model's 1. Fitted to so few labels, the ranking's log-odds stay close to zero.
_SAY_OF_RANKING = 3
_SUREST = 1e-4

# How likely each text is to be what the campaign looks for.
Judge = Callable[[Sequence[str]], "np.ndarray"]


def guide_campaigns() -> None:
    for campaign in Campaign.objects.filter(guided=True, is_paused=False):
        key = f"guide {campaign.pk}"
        if is_due(campaign) and not Job.objects.filter(key=key, status__in=UNFINISHED).exists():
            queues = {registry.queue_for(run) for run in _guides(campaign)}
            queue = next(iter(queues - {"default"}), "")
            params = {"campaign": campaign.pk}
            enqueue("training.guide", params, subject=campaign.title, key=key, queue=queue)


def is_due(campaign: Campaign) -> bool:
    """Whether another model is in use, or enough labels have come since the last scoring."""
    if not campaign.guided or guidance.is_being_listed(campaign):
        return False
    last = Guidance.objects.filter(campaign=campaign).first() or Guidance()
    wanted = 10 if guidance.needs_suggestions(campaign) else max(20, last.labels // 20)
    return last.contest != _stamp(campaign) or _decided(campaign) - last.labels >= wanted


def refresh(campaign: Campaign, progress: Callable[[float], None]) -> int:
    """Replace the suggestions, and return how many comments were scored.

    Where abuse is rare, no model wins a contest for hundreds of labels. So a quick ranking is
    fitted here from the first abusive label on, and its log-odds are averaged with those of the
    starter and the model in use, if any. One of them is in memory at a time.
    """
    from scipy.special import expit, logit

    judges = [(partial(opinion_of, run, campaign), 1) for run in _guides(campaign)]
    # Written first, so that a scoring that fails is not tried again until something changes.
    state = {"labels": _decided(campaign), "contest": _stamp(campaign)}
    Guidance.objects.update_or_create(campaign=campaign, defaults=state)
    abusive, clean = _labelled(campaign)
    pool = sorted(guidance.candidates(campaign)) if abusive or judges else []
    if abusive:
        judges.append((partial(_ranking, abusive, clean, pool), _SAY_OF_RANKING))
    odds, say = defaultdict[int, float](float), sum(weight for _, weight in judges)
    for number, (load, weight) in enumerate(judges if pool else ()):
        judge = load()
        for done, batch in enumerate(guidance.texts_of(pool)):
            progress((number + done * guidance.BATCH / len(pool)) / len(judges))
            found = logit(judge(list(batch.values())).clip(_SUREST, 1 - _SUREST))
            for pk, own in zip(batch, found.tolist(), strict=True):
                odds[pk] += own * weight / say
        del judge
    guidance.suggest(campaign, dict(zip(odds, expit(list(odds.values())).tolist(), strict=True)))
    return len(odds)


def _ranking(abusive: list[int], clean: list[int], pool: list[int]) -> Judge:
    from training.classifiers.ngrams.ranking import Ranking

    def texts(comments: list[int]) -> Iterator[str]:
        return (text for batch in guidance.texts_of(comments) for text in batch.values())

    return Ranking(texts(abusive), texts(clean), texts(Random(len(clean)).sample(pool, len(pool))))


def opinion_of(run: Run, campaign: Campaign) -> Judge:
    import numpy as np

    from training.web.actions import archives

    # This reruns by itself every few labels, and an encoder would double its memory.
    model = archives.load(run, light=True)
    only_hate = campaign.protocol.abuse_means == HATE

    def judge(texts: Sequence[str]) -> "np.ndarray":
        found, hate = model.with_hate(texts)
        if run.kind != STARTER:
            return found[:, np.isin(model.labels, campaign.abusive_labels)].sum(axis=1)
        return hate if only_hate and hate is not None else model.alarm(found)

    return judge


def _guides(campaign: Campaign) -> list[Run]:
    """A campaign's first model need only beat a constant answer, so it displaces no starter."""
    current, starter = registry.in_use(campaign), _starter_for(campaign)
    return list(dict.fromkeys(filter(None, [current.run if current else None, starter])))


def _starter_for(campaign: Campaign) -> Run | None:
    """It knows only abuse, and only in Portuguese."""
    if campaign.protocol.language.partition("-")[0] != "pt" or not campaign.abusive_labels:
        return None
    return Run.objects.finished().light().filter(kind=STARTER).first()


def _stamp(campaign: Campaign) -> int:
    """The id of the contest in use or, before there is one, the starter's with a minus sign."""
    if current := registry.in_use(campaign):
        return current.pk
    return -starter.pk if (starter := _starter_for(campaign)) else 0


def _decided(campaign: Campaign) -> int:
    return Ledger.objects.get(campaign=campaign).decided


def _labelled(campaign: Campaign) -> tuple[list[int], list[int]]:
    """The abusive comments and the others, newest label first, but for those kept for testing."""
    tested = kept_for_testing(campaign)
    decided = campaign.items.releasable().exclude(label="").order_by("-turn")[:_MOST_LABELS]
    abusive, clean = list[int](), list[int]()
    for pk, comment, label in decided.values_list("pk", "comment", "label"):
        if pk not in tested:
            (abusive if label in campaign.abusive_labels else clean).append(comment)
    return abusive, clean


def kept_for_testing(campaign: Campaign) -> set[int]:
    """The items in the test split of its newest release."""
    from releases.snapshot.contents import read_part, rows

    if not (release := campaign.releases.filter(withdrawn_at=None).first()):
        return set()
    placed = rows(read_part(release.snapshot, "items", ["id", "split"]), "id", "split")
    return {pk for pk, split in placed if split == "test"}
