"""Leave one dataset out at a time: the starter's recipe beside `linear` on HateBR alone.

    python benchmarks/moderation_starter.py [--set encoder=none] [--set minutes=9] [--keep DIR]

Each is scored on the test rows of a set that neither saw any of. HateBR cannot be that set, since
the rival knows nothing else.
"""

import sys
import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from sklearn.metrics import roc_auc_score

from training import pipeline, terminal
from training.classifiers.base import unwatched
from training.data import Data
from training.fitting import Recipe, fit
from training.model import Model
from training.starter import COMMENTS, STARTER, mix


def part(whole: Data, split: str, sources: set[str]) -> Data:
    return whole.having(
        r for r in whole.rows if r.split == split and r.columns["source"] in sources
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--set", action="append", default=[], type=terminal.pair)
    parser.add_argument("--keep", type=Path, help="save each model there, and reuse it")
    options = parser.parse_args()
    whole, (hatebr, *others) = mix.mixed(), COMMENTS
    everything = set(whole.column("source"))
    rival = fit(Recipe("linear", {"tagger": "none"}), part(whole, "train", {hatebr}), unwatched)
    leads = []
    for name in others:
        started, folder = time.process_time(), options.keep and options.keep / name
        if folder and folder.exists():
            model = Model.load(folder)
        else:
            train = part(whole, "train", everything - {name})
            model = fit(Recipe(STARTER, dict(options.set)), train, unwatched)
            if folder:
                model.save(folder)
        test = part(whole, "test", {name})
        test = test.having(np.array(test.rows)[~model.has_seen(test.texts)])
        theirs, ours = (pipeline.evaluate(each, test).result for each in (rival, model))
        leads.append(ours["macro_f1"] - theirs["macro_f1"])
        told = test.having(row for row in test.rows if row.columns["hate"])
        hate = roc_auc_score(
            [r.columns["hate"] == "1" for r in told.rows], model.with_hate(told.texts)[1]
        )
        parts = "".join(
            f", its {n} alone {own['macro_f1']:.3f}" for n, own in ours["parts"].items()
        )
        print(
            f"{name}, {len(test.rows)} rows: HateBR alone {theirs['macro_f1']:.3f}, starter "
            f"{ours['macro_f1']:.3f}{parts}; AUC of hate {hate:.3f}; "
            f"{time.process_time() - started:.0f} CPU seconds",
            flush=True,
        )
    print(f"Mean lead: {100 * np.mean(leads):+.1f} points of macro-F1")


if __name__ == "__main__":
    main()
