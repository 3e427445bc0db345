"""From a large corpus to a finding: the memory and time of each command on the way.

    python -m benchmarks.findings [STEP ...] [--postgres] [--comments N] [--home FOLDER]

The steps are select, score, estimate, export and guide. With `--home`, the installation is kept
there, and a later run does not import its comments again.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from secrets import token_hex

from benchmarks import stage
from tests import services
from tests.installations import Installation

STEPS = ("select", "score", "estimate", "export", "guide")
POSTS, POST_LENGTH = 50_000, 500
LABEL = """
from tests.annotation.samples import label_draws
campaign = Campaign.objects.get(slug="{slug}")
label_draws(campaign, {draws}, lambda text: "abusive" if "!" in text else "clean")
"""
GUIDE = """
from training.model import Model
from training.web.actions import archives, guidance
if "{starter}":
    Run.objects.get_or_create(kind="starter", macro_f1=0)
    archives.load = lambda run, light, load=Model.load: load("{starter}", light=light)
assert guidance.refresh(Campaign.objects.get(slug="{slug}"), lambda done: None) > 30_000
"""


def write_corpus(path: Path, comments: Iterable[tuple[str, str]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "date", "candidato"])
        for number, row in enumerate(comments):
            writer.writerow([*row, f"2026-{number % 12 + 1:02}-15", "AAAABBC"[number % 7]])
    return path


def long_posts() -> Iterator[tuple[str, str]]:
    texts = (text for _, text in stage.comments(100 * POSTS))
    for number in range(POSTS):
        yield f"p{number}", " ".join(islice(texts, 9))[:POST_LENGTH]


class Study:
    def __init__(self, installation: Installation, options: argparse.Namespace) -> None:
        self.installation, self.options = installation, options

    def report(self, name: str, *arguments: object) -> None:
        cost = stage.timed(self.installation, *arguments)
        print(f"{name}: {cost.megabytes:.0f} MB, {cost.seconds:.0f} s, {cost.cpu:.0f} s of CPU")

    def campaign(self, slug: str, comments: Iterable[tuple[str, str]], *options: str) -> str:
        """Over a source of its own, with a thousand labels or more."""
        installation = self.installation
        if not (made := installation.home / f"{slug}.made").exists():
            file = write_corpus(installation.home / "corpus.csv", comments)
            installation.run("ingest", file, "--source", slug)
            installation.run("campaign", "create", slug, "--source", slug, *options)
            installation.python(LABEL.format(slug=slug, draws=200 if options else 16))
            made.touch()
        return slug

    def big(self) -> str:
        return self.campaign("big", stage.comments(self.options.comments))

    def select(self) -> None:
        self.big()
        sample = ("--size", 2000, "--stratify", "candidato", "--equal")
        self.report("A stratified sample", "campaign", "create", token_hex(4), *sample)
        self.report("A word's comments", "campaign", "create", token_hex(4), "--words", "brasil")

    def score(self) -> None:
        model = self.options.model
        self.report(f"Scoring with {model}", "estimate", self.big(), "--model", model)

    def estimate(self) -> None:
        self.report("The whole share", "estimate", self.big())
        self.report("By two", "estimate", self.big(), "--by", "candidato", "--over", "month")

    def export(self) -> None:
        self.big()
        for name in ("out.csv", "out.jsonl"):
            self.report(name, "comments", "export", "--out", self.installation.home / name)

    def guide(self) -> None:
        slug = self.campaign("posts", long_posts(), "--guided")
        code = GUIDE.format(slug=slug, starter=self.options.starter)
        self.report("Guided scoring", "shell", "-c", code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", default=STEPS)
    parser.add_argument("--comments", type=int, default=1_000_000)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--home", type=Path, help="on SQLite only")
    parser.add_argument("--model", default="cross-fit", help="as `estimate` takes it")
    parser.add_argument("--starter", default="", help="the folder of one that guides too")
    options = parser.parse_args()
    with ExitStack() as stack:
        home = options.home or stack.enter_context(tempfile.TemporaryDirectory())
        postgres = options.postgres and stack.enter_context(services.postgres(durable=True))
        study = Study(Installation(home, postgres), options)
        for step in options.steps:
            getattr(study, step)()


if __name__ == "__main__":
    main()
