"""Potato in its best case, driven through its phone client's API."""

import json
import os
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.stage import Server, gunicorn

VOTES_PER_VOLUNTEER = 200
CONFIG = {
    "annotation_task_name": "benchmark",
    "task_dir": ".",
    "output_annotation_dir": "state",
    "data_files": ["data.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "assignment_strategy": "fixed_order",
    "max_annotations_per_user": VOTES_PER_VOLUNTEER,
    "num_annotators_per_item": 3,
    "pocket": {"enabled": True},
    "login": {"type": "url_direct", "url_argument": "w"},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "label",
            "description": "Is this hate speech?",
            "labels": ["abusive", "clean"],
        }
    ],
}


class Voter:
    """Asks for another batch only when the last one is used up."""

    def __init__(self, url: str, name: str) -> None:
        self._url, self._browser = url, requests.Session()
        self._browser.trust_env = False
        self._browser.get(f"{url}/?w={name}").raise_for_status()
        self._items: list[str] = []
        self._refill()

    def vote(self, label: str) -> None:
        vote = {"annotations": {f"label:{label}": label}, "span_annotations": []}
        vote["instance_id"] = self._items.pop(0)
        self._browser.post(f"{self._url}/updateinstance", json=vote).raise_for_status()
        self._refill()

    def _refill(self) -> None:
        if not self._items:
            batch = self._browser.get(f"{self._url}/pocket/api/batch").json()["items"]
            self._items = [item["instance_id"] for item in batch]


def write_project(project: Path, comments: Iterable[tuple[str, str]]) -> None:
    project.mkdir(parents=True)
    (project / "config.yaml").write_text(json.dumps(CONFIG))
    with (project / "data.jsonl").open("w") as file:
        file.writelines(json.dumps({"id": key, "text": text}) + "\n" for key, text in comments)


@contextmanager
def serving(environment: Path, project: Path) -> Iterator[Server]:
    """Yields once it has read its file into memory, which is its import."""
    application = "potato.flask_server:create_app('config.yaml')"
    with (
        gunicorn(environment, project, "-w1", "--threads=8", application) as server,
        requests.Session() as browser,
    ):
        browser.trust_env = False
        browser.get(server.url).raise_for_status()
        yield server


def fill(environment: Path, project: Path, texts: Sequence[str]) -> None:
    """One volunteer votes on the first block of texts. The others' files are copies of theirs."""
    ids = ("block{}-{}".format(*divmod(n, VOTES_PER_VOLUNTEER)) for n in range(len(texts)))
    write_project(project, zip(ids, texts, strict=True))
    with serving(environment, project) as server:
        voter = Voter(server.url, "volunteer0")
        for _ in range(VOTES_PER_VOLUNTEER):
            voter.vote("clean")
    for number in range(1, 3 * len(texts) // VOTES_PER_VOLUNTEER):
        folder = project / f"state/volunteer{number}"
        folder.mkdir()
        for file in (project / "state/volunteer0").iterdir():
            renamed = file.read_text().replace("volunteer0", folder.name)
            (folder / file.name).write_text(renamed.replace("block0-", f"block{number // 3}-"))


def export(environment: Path, project: Path) -> str:
    command = [environment / "bin/python", "-m", "potato.export", "-c", "config.yaml"]
    started, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(
        [*command, "-f", "jsonl", "-o", "export"], cwd=project, check=True, capture_output=True
    )
    seconds, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - used
    votes = len((project / "export/annotations.jsonl").read_text().splitlines())
    return f"Potato, {votes:,} votes: {seconds:.2f} s ({cpu:.2f} of CPU)"
