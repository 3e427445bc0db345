"""Fills a Potato project through its phone client's API, and times the export of its votes."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import requests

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


def fill(environment: Path, project: Path, texts: Sequence[str]) -> None:
    """One volunteer votes on the first block of texts. The others' files are copies of theirs."""
    project.mkdir(parents=True)
    (project / "config.yaml").write_text(json.dumps(CONFIG))
    rows = (
        {"id": "block{}-{}".format(*divmod(number, VOTES_PER_VOLUNTEER)), "text": text}
        for number, text in enumerate(texts)
    )
    (project / "data.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with _serving(environment, project) as url, requests.Session() as browser:
        browser.trust_env = False
        browser.get(f"{url}/?w=volunteer0").raise_for_status()
        while items := browser.get(f"{url}/pocket/api/batch").json()["items"]:
            for item in items:
                vote = {"annotations": {"label:clean": "clean"}, "span_annotations": []}
                vote["instance_id"] = item["instance_id"]
                browser.post(f"{url}/updateinstance", json=vote).raise_for_status()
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


@contextmanager
def _serving(environment: Path, project: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener, (project / "log").open("w") as log:
        command = [environment / "bin/gunicorn", "-w1", "--threads=8", "--timeout=600"]
        command += [f"--bind=fd://{listener.fileno()}"]
        command += ["potato.flask_server:create_app('config.yaml')"]
        with subprocess.Popen(
            command, cwd=project, pass_fds=[listener.fileno()], stdout=log, stderr=log
        ) as server:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.terminate()
