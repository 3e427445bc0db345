"""A pretrained encoder, fine-tuned with one more layer on top (Souza and others, section 4.3)."""

import math
import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from training.classifiers import batches
from training.classifiers.base import Arrays, Classifier, Examples, Progress
from training.classifiers.preprocessing import tidy
from training.classifiers.pretrained import Encoder, device, half_precision, mixed_precision
from training.evaluation.metrics import log_loss

_LAYER = re.compile(r"\blayers?\.(\d+)\.")
_WARM_UP = 0.08


class OnEncoder(Classifier):
    """Keeps its encoder in a folder of its own, so that a saved model needs no download."""

    encoder: Encoder

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.encoder = Encoder.saved_in(folder / "encoder", self.settings.max_length)


class Bert(OnEncoder):
    deadline = math.inf  # on the monotonic clock; `best` sets it

    def fit(self, examples: Examples, progress: Progress) -> None:
        torch.manual_seed(self.seed)
        random = np.random.default_rng(self.seed)
        held = examples.held_out(self.settings.validation, self.seed)
        train, validation = examples.only(~held), examples.only(held)
        self.encoder = Encoder(self.settings.encoder, self.settings.max_length)
        self.head = torch.nn.Linear(self.encoder.width, examples.classes).to(device())
        rows = self.encoder.tokenise(self._prepared(train.texts))
        lengths = np.array([len(row) for row in rows])
        weights = train.balancing_weights() ** float(self.settings.class_weights)
        steps = self.settings.epochs * math.ceil(len(rows) / self.settings.batch_size)
        optimiser = self._optimiser()
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (_WARM_UP * steps + 1), 1 - step / steps)
        )
        scaler = torch.amp.GradScaler(enabled=half_precision() is torch.float16)
        plain = self.settings.plain
        history = self.details["history"] = []
        for _ in range(self.settings.epochs):
            # Dropout stays off on a CPU, where drawing its masks is slow.
            self.encoder.network.train(plain or device().type == "cuda")
            losses = []
            for batch in batches.shuffled(lengths, self.settings.batch_size, random, not plain):
                progress(schedule.last_epoch / steps)
                if time.monotonic() > self.deadline:
                    self.details["stopped_at"] = schedule.last_epoch / steps
                    return
                loss = self._loss([rows[row] for row in batch], train.targets[batch], weights)
                scaler.scale(loss).backward()
                scaler.unscale_(optimiser)
                torch.nn.utils.clip_grad_norm_(self.trained, 1.0, foreach=True)
                scaler.step(optimiser)
                scaler.update()
                schedule.step()
                optimiser.zero_grad()
                losses.append(loss.item())
            history.append({"train": float(np.mean(losses))})
            if len(validation):
                probabilities = self.predict_proba(validation.texts)
                history[-1]["validation"] = log_loss(validation.targets, probabilities)

    def _prepared(self, texts: Sequence[str]) -> Sequence[str]:
        return [tidy(text) for text in texts] if self.settings.tidy else texts

    def _loss(self, rows: list[list[int]], targets: np.ndarray, weights: np.ndarray) -> Any:
        plain = self.settings.plain
        with mixed_precision(not plain):
            logits = self.head(self.encoder.pooled(rows, self.encoder.max_length if plain else 0))
        return torch.nn.functional.cross_entropy(
            logits.float(),
            torch.as_tensor(targets, device=device()),
            torch.as_tensor(weights, dtype=torch.float32, device=device()),
        )

    def _optimiser(self) -> Any:
        network = self.encoder.network
        if not self.settings.plain:
            # The input embeddings are most of a multilingual encoder, and a batch uses few.
            lowest_trained = int(self.settings.frozen * network.config.num_hidden_layers)
            for name, parameter in network.named_parameters():
                layer = _LAYER.search(name)
                too_low = layer is not None and int(layer[1]) < lowest_trained
                parameter.requires_grad = not (too_low or "embeddings" in name)
        body = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.trained = [*body, *self.head.parameters()]
        rate = self.settings.learning_rate or 5e-5 * (768 / self.encoder.width) ** 1.5
        groups = [{"params": body}, {"params": self.head.parameters(), "lr": 10 * rate}]
        return torch.optim.AdamW(groups, lr=rate, fused=True)

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        head = self.arrays()
        vectors = self.encoder.embed(self._prepared(texts))
        return softmax(vectors @ head["weight"].T + head["bias"], axis=1)

    def arrays(self) -> Arrays:
        return {name: value.cpu().numpy() for name, value in self.head.state_dict().items()}

    def restore(self, arrays: Arrays) -> None:
        self.head = torch.nn.Linear(*reversed(arrays["weight"].shape))
        self.head.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
