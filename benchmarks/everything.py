"""The other commands, endpoints and pages, at a usual size and at ten times that.

python -m benchmarks.everything [COMMENTS]
"""

import csv
import json
import shlex
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import openpyxl
import pyarrow
import pyarrow.parquet
import requests

from benchmarks import pages, stage
from tests.installations import Installation, Site
from tests.releases.push.fakes import TOKEN, Hub, Zenodo

COMMANDS = """ingest rows.csv --source csv
ingest rows.jsonl --source jsonl
ingest rows.parquet --source parquet
ingest rows.xlsx --source xlsx
ingest chat.txt --source chat
campaign import c votes.csv
campaign import c answers.csv --model llama
campaign gold c gold.csv
campaign create sample --size 1000 --stratify source
campaign create search --words brasil
team invite c names.txt
team roster c
agreement c
annotator list c
aggregate items.csv
comments export --out comments.csv
release create c --out release
scrubbing preview c
release publish c --access open
release push c --to huggingface
release push c --to zenodo
release import copy --from release
train linear --data release --out model
evaluate --model model --data release
predict --model model rows.csv
censor --model model book.txt
backup backup.zip
doctor"""
# These change what the pages and endpoints would find.
LAST_COMMANDS = """scrubbing keep 'Jair Bolsonaro'
campaign undo-import c 1"""
VOTING = "campaigns/c/"
ENDPOINTS = [
    ("POST", f"{VOTING}join/", {"consent": True}),
    ("POST", f"{VOTING}next/", {"count": 6}),
    *(("GET", f"{VOTING}{path}", None) for path in ("consent/", "me/", "questionnaire/")),
    *(("GET", path, None) for path in ("jobs/", "collections/", "runs/", "releases/")),
    *(("GET", f"releases/c/v1/{path}", None) for path in ("", "files/c-v1.zip")),
    ("POST", "predict/", {"texts": ["Bom dia a todos."]}),
    ("POST", "censor/", {"text": "Bom dia a todos."}),
]


def write_files(home: Path, count: int) -> None:
    rows = [{"id": key, "text": text} for key, text in stage.comments(count)]
    stage.write_comments(home / "rows.csv", count)
    (home / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), home / "rows.parquet")
    sheet = openpyxl.Workbook(write_only=True).create_sheet()
    for row in [rows[0], *(row.values() for row in rows)]:
        sheet.append([openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.sub("", cell) for cell in row])
    sheet.parent.save(home / "rows.xlsx")
    (home / "book.txt").write_text("\n\n".join(row["text"] for row in rows[: count // 10]))
    said = (f"25/03/2026 12:30 - Pessoa {n % 50}: {row['text']}" for n, row in enumerate(rows))
    (home / "chat.txt").write_text("\n".join(said))
    (home / "names.txt").write_text("\n".join(f"Pessoa {n}" for n in range(count // 100)))
    for name, texts in (
        ("answers.csv", stage.comments(count, "past")),
        ("gold.csv", stage.comments(count // 100, "gold")),
    ):
        with (home / name).open("w", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *((text, "clean") for _, text in texts)])
    with stage.write_votes(home / "votes.csv", count * 5 // 2).open(newline="") as votes:
        _, *lines = (",".join([key, who, label]) for key, _, who, label in csv.reader(votes))
    (home / "items.csv").write_text("\n".join(["item,volunteer,label", *lines]))


def endpoints(installation: Installation, site: Site) -> Iterator[tuple[str, float]]:
    key = installation.run("account", "key", "admin").stdout.split()[-1]
    for method, path, body in ENDPOINTS:
        headers = {} if path.startswith(VOTING) else {"Authorization": f"Bearer {key}"}
        with requests.Session() as client:
            client.trust_env = False
            client.post(f"{site.url}/api/v1/{VOTING}join/", json={"consent": True})
            url = f"{site.url}/api/v1/{path}"
            answers = [client.request(method, url, json=body, headers=headers) for _ in range(9)]
        assert all(answer.ok for answer in answers), (path, answers[0].text)
        yield f"{method} {path}", median(answer.elapsed.total_seconds() for answer in answers)


def commands(installation: Installation, lines: str) -> Iterator[tuple[str, str]]:
    for line in lines.splitlines():
        cost = stage.timed(installation, *shlex.split(line))
        print(line, cost, file=sys.stderr)
        yield line, f"{cost.cpu:.1f} s, {cost.megabytes:.0f} MB"


def measure(count: int) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as home, Hub() as hub, Zenodo() as zenodo:
        installation = Installation(home)
        installation.env |= {"HF_ENDPOINT": hub.url, "MUTIRAO_ZENODO_URL": zenodo.url}
        installation.env |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        installation.env |= {f"MUTIRAO_{name}_TOKEN": TOKEN for name in ("HUGGINGFACE", "ZENODO")}
        installation.run("campaign", "create", "c", "--public")
        write_files(installation.home, count)
        yield from commands(installation, COMMANDS)
        installation.run("moderation", "use", "model")
        with installation.up() as site:
            stage.wait_for_quiet(site)
            pages.time_the_console(installation, site)
            for name, seconds in endpoints(installation, site):
                yield name, f"{1000 * seconds:.0f} ms"
        yield from commands(installation, LAST_COMMANDS)


def main(usual: int) -> None:
    table = defaultdict(list)
    for count in (usual, 10 * usual):
        for name, cell in measure(count):
            table[name].append(cell)
    print(f"| CPU of a command; wait for an endpoint | {usual:,} comments | {10 * usual:,} |")
    for name, cells in table.items():
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
