"""Masking offending words (Souza and others, Figure 1), or else their sentence. Free of Django."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from corpus.text.words import Word, undisguised, words_of
from moderation.fragments import fragments
from moderation.lists import WordList, word_list
from moderation.markup import Visible
from mutirao.errors import UserError
from training.data.groups import GROUP_NAME

if TYPE_CHECKING:
    import numpy as np

    from training.model import Model

SENSITIVITY = 0.5
# A word's score is its own probability and its sentence's, multiplied, each to one of these powers.
# They put the middle sensitivity where the starter's validation news lose about 1 word in 1,600.
_WORD_POWER, _SENTENCE_POWER = 0.35, 0.57
_SECOND_LOOK = 0.75  # a sentence within this share of the line is read again for its sense
# Under 1 together, since two opinions that agree are surer than either. The second knows senses.
_POWER_OF_FIRST, _POWER_OF_SECOND = 0.2, 0.5
# A whole sentence goes only where hate is far likelier than not, above all if it names no group.
_HATE_POWER, _HATE_POWER_OF_GROUP = 3, 1.5
_SHORT_SENTENCE = 12  # words; a longer one has more to lose, so it must be surer in proportion
_MAY_BE_A_NAME = 0.4  # what is left of the probability of a capitalised word inside a sentence
_FRAGMENTS_AT_ONCE = 1024


@dataclass(frozen=True)
class Span:
    start: int  # in the text that was given, by code point
    end: int
    score: float
    listed: bool  # masked for being on the always-mask list
    mask: str


@dataclass(frozen=True)
class Censored:
    text: str
    spans: list[Span]


def censor(
    text: str,
    model: "Model",
    *,
    format: str = "plain",
    sensitivity: float = SENSITIVITY,
    always: Iterable[str] = (),
    never: Iterable[str] = (),
) -> Censored:
    """Mask each word whose score is above 1 - `sensitivity`, or a hateful sentence with none."""
    if not 0 <= sensitivity <= 1:
        raise UserError("The sensitivity must be between 0 and 1.")
    model.require_harmless()
    visible, lists = Visible(text, format), (word_list(tuple(always)), word_list(tuple(never)))
    spans = []
    remaining = fragments(visible.text)
    while batch := list(islice(remaining, _FRAGMENTS_AT_ONCE)):
        texts = [visible.text[start:end] for start, end in batch]
        for number, word, score, listed in _offending(texts, model, 1 - sensitivity, *lists):
            offset = batch[number][0]
            start, end, mask = visible.masked(offset + word.start, offset + word.end)
            spans.append(Span(start, end, round(score, 4), listed, mask))
    return Censored("".join(kept + mask for kept, _, mask in pieces(text, spans)), spans)


def pieces(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, str, str]]:
    """The text as runs of: what stays, the word that goes, and its mask."""
    done = 0
    for span in spans:
        yield text[done : span.start], text[span.start : span.end], span.mask
        done = span.end
    yield text[done:], "", ""


def _offending(
    texts: Sequence[str], model: "Model", line: float, always: WordList, never: WordList
) -> Iterator[tuple[int, Word, float, bool]]:
    from training.classifiers.preprocessing import FUNCTION_WORDS

    alarms, hate = _judged(texts, model, line)
    flagged = [number for number, alarm in enumerate(alarms) if alarm**_SENTENCE_POWER > line]
    words = {n: words_of(texts[n]) for n in (range(len(texts)) if always else flagged)}
    tagged = model.word_scores([texts[n] for n in flagged], [words[n] for n in flagged])
    probabilities = dict(zip(flagged, tagged, strict=True))
    for number, own in words.items():
        listed, spared = (each.find(texts[number], own) for each in (always, never))
        found = {}
        for word, chance in zip(own, probabilities.get(number, ()), strict=False):
            chance *= _doubt(texts[number], word)
            score = float(chance**_WORD_POWER * alarms[number] ** _SENTENCE_POWER)
            # Masking a group's name would erase the people that the abuse is aimed at.
            if score > line and not (
                word.plain in FUNCTION_WORDS or GROUP_NAME.fullmatch(word.plain)
            ):
                found[word] = score
        names_a_group = any(GROUP_NAME.fullmatch(word.plain) for word in own)
        power = _HATE_POWER_OF_GROUP if names_a_group else _HATE_POWER
        power *= max(len(own) / _SHORT_SENTENCE, 1)
        if not found and (score := float(hate[number] ** power)) > line:
            found = dict.fromkeys(own, score)
        found |= dict.fromkeys(listed, 1.0)
        for word in sorted(found.keys() - spared):
            yield number, word, found[word], word in listed


def _judged(texts: Sequence[str], model: "Model", line: float) -> tuple["np.ndarray", "np.ndarray"]:
    """How likely each sentence is to offend, and to be hate."""
    import numpy as np

    from training.data import as_seen

    seen = [as_seen(undisguised(text)) for text in texts]
    probabilities, hate = model.with_hate(seen)
    alarms = model.alarm(probabilities)
    if len(rows := np.flatnonzero(alarms**_SENTENCE_POWER > line * _SECOND_LOOK)):
        second = model.classifier.alarm_by_sense([seen[row] for row in rows])
        if second is not None:
            alarms[rows] = alarms[rows] ** _POWER_OF_FIRST * second**_POWER_OF_SECOND
    return alarms, np.zeros(len(texts)) if hate is None else np.minimum(hate, alarms)


def _doubt(text: str, word: Word) -> float:
    """Many a surname is also an insult."""
    follows_a_word = text[max(word.start - 2, 0) : word.start].rstrip().isalpha()
    return _MAY_BE_A_NAME if follows_a_word and text[word.start : word.end].istitle() else 1
