"""The starter's encoder: one network with two heads, for offence and for hate."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from corpus.text.words import undisguised
from training.classifiers import settings
from training.classifiers.base import Arrays, Examples, Progress, Stored, unwatched
from training.classifiers.encoders.bert import OnEncoder
from training.classifiers.preprocessing import tidy
from training.starter import ENGLISH, MADE_UP
from training.starter.lessons import answers_of, part_of, sources_of
from training.starter.made_up import EVERYDAY

_LONGEST = 64  # tokens
# What two slow cores teach multilingual MiniLM in a minute. No clock is read, so runs repeat.
_TOKENS_PER_MINUTE, _MINILM = 60_000, 12 * 384**2
# How much likelier than others a row is to be read, when there is no time for all.
_WORTH = {ENGLISH: 2.5, MADE_UP: 30, "told-br": 0.5, "tupy": 1.5, "odio-lgbt": 5}
_WORTH_OF_HATE = 8  # in Portuguese, where it is scarce
_READINGS_OF_EVERYDAY = 3


class TwoHeads(OnEncoder):
    def fit(
        self, name: str, examples: Examples, minutes: float, seed: int, progress: Progress
    ) -> None:
        from training.classifiers.encoders.tuning import QuestionTuning

        chosen = settings.Bert(name, 1, max_length=_LONGEST)
        tuning = QuestionTuning(chosen, np.ones(2), seed)
        self.encoder, config = tuning.encoder, tuning.encoder.network.config
        rows = self.encoder.tokenise([tidy(undisguised(text)) for text in examples.texts])
        size = config.num_hidden_layers * config.hidden_size**2
        tokens = minutes * _TOKENS_PER_MINUTE * _MINILM / size
        read = _reading_list(examples, np.array([len(row) for row in rows]), tokens, seed)
        list(tuning.epochs([rows[n] for n in read], list(answers_of(examples)[read]), progress))
        self.head, self.served = tuning.top_layer(), self.encoder.served()

    def margins(self, texts: Sequence[str]) -> np.ndarray:
        """The log-odds of offence and of hate, a row for each text."""
        return self.margins_of(self.vectors(texts))

    def vectors(self, texts: Sequence[str], progress: Progress = unwatched) -> np.ndarray:
        return self.served.embed([tidy(text) for text in texts], progress)

    def margins_of(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.head["weight"].T + self.head["bias"]

    def arrays(self) -> Arrays:
        return self.head

    def restore(self, arrays: Arrays) -> None:
        self.head = arrays

    def save(self, folder: Path) -> None:
        if hasattr(self, "encoder"):
            super().save(folder)
            return
        # One that was loaded, to be adapted, has only what it answers with.
        Stored.save(self, folder)
        (folder / "encoder").mkdir(exist_ok=True)
        self.served.save(folder / "encoder")
        self.served.tokenizer.save(str(folder / "encoder" / "tokenizer.json"))


def _reading_list(examples: Examples, lengths: np.ndarray, tokens: float, seed: int) -> np.ndarray:
    """Rows drawn by their worth for each token that they cost, until the tokens are spent."""
    sources = sources_of(examples)
    worth = np.array([_WORTH.get(source, 1) for source in sources], float)
    offence, hate = answers_of(examples).T
    worth[(hate == 1) & (sources != ENGLISH)] *= _WORTH_OF_HATE
    worth[np.isnan(offence) & (sources != ENGLISH)] /= 2  # it teaches one head of the two
    # Long English rows are real posts, and the short ones the pairs that teach structure.
    worth /= np.where(sources == ENGLISH, lengths**2 / 20, lengths)
    order = np.argsort(np.random.default_rng(seed).exponential(1 / worth), kind="stable")
    read = order[: np.searchsorted(np.cumsum(lengths[order]), tokens) + 1]
    return np.repeat(read, np.where(part_of(examples)[read] == EVERYDAY, _READINGS_OF_EVERYDAY, 1))
