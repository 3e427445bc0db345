"""The cost of a vote through a real server, as the corpus and the votes grow.

python -m benchmarks.voting [--postgres] [COMMENTS ...]

Texts are ToLD-BR's and HateBR's, numbered to make them differ. All installations are up at once
and are measured in turns, so that whatever else the machine does falls on each alike.
"""

import argparse
import csv
import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles

import psutil
import requests

from corpus import datasets
from tests import services
from tests.annotation.remote import RemoteVolunteer
from tests.installations import Installation, Site

VOLUNTEERS, ROUNDS, VOTES_PER_ROUND = 16, 7, 30
PAST_ITEMS, PAST_VOTES, VETERAN_VOTES = 200_000, 500_000, 10_000

SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.create(username="admin", role="admin"))
print(client.cookies["sessionid"].value)
"""


@dataclass
class Case:
    name: str
    installation: Installation
    site: Site
    people: list[RemoteVolunteer]
    cpu_ms: list[float] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)


def write_comments(path: Path, count: int, *, votes: int = 0) -> Path:
    texts = [row.text for name in ("told-br", "hatebr") for row in datasets.rows(name)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "volunteer", "label"])
        for row in range(votes or count):
            number = row * count // (votes or count)
            text = f"{texts[number % len(texts)]} {path.stem} {number}"
            writer.writerow(
                [f"{path.stem}{number}", text, row % 997, "abusive" if number % 4 == 0 else "clean"]
            )
    return path


def timed(installation: Installation, *arguments: object) -> tuple[float, float]:
    """A command's seconds of wall time and of CPU, without the database server's."""
    began, before = time.perf_counter(), os.times()
    installation.run(*arguments)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return time.perf_counter() - began, cpu


def set_up(stack: ExitStack, comments: int, postgres_url: str | None, *, used: bool) -> Case:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    installation = Installation(folder / "home", postgres_url)
    installation.env["MUTIRAO_RATE_LIMITS"] = "off"
    installation.run("campaign", "create", "c", "--public")
    name = f"{comments:,} comments" + (
        f", plus {PAST_ITEMS:,} with {PAST_VOTES:,} votes" if used else ""
    )
    path = write_comments(folder / "corpus.csv", comments)
    wall, cpu = timed(installation, "ingest", path, "--source", "s")
    print(f"{name}: ingest {comments / wall:,.0f} rows/s ({cpu:.1f} s of CPU)", flush=True)
    if used:
        past = write_comments(folder / "past.csv", PAST_ITEMS, votes=PAST_VOTES)
        wall, cpu = timed(installation, "campaign", "import", "c", past)
        print(f"{name}: import {PAST_VOTES / wall:,.0f} votes/s ({cpu:.1f} s of CPU)", flush=True)
    site = stack.enter_context(installation.up())
    case = Case(
        name, installation, site, [RemoteVolunteer(site.url, "c") for _ in range(VOLUNTEERS)]
    )
    vote(case.people, 20)
    return case


def vote(people: list[RemoteVolunteer], each: int) -> list[float]:
    """Everyone votes at once, each vote bringing the next item. Returns the latencies."""

    def sitting(person: RemoteVolunteer) -> list[float]:
        chance, latencies = random.Random(person.token), []
        items = person.next(1)
        for _ in range(each):
            usual = ("abusive", "clean")[items[0]["id"] % 4 > 0]
            label = chance.choices([usual, "abusive", "clean", "unsure"], [72, 10, 10, 8])[0]
            began = time.perf_counter()
            items = person.vote(items[0]["id"], label, next=1)
            latencies.append(time.perf_counter() - began)
        return latencies

    with ThreadPoolExecutor(len(people)) as pool:
        return [latency for own in pool.map(sitting, people) for latency in own]


def cpu_seconds(case: Case) -> float:
    """Of the web server, and of the PostgreSQL processes that serve this installation."""
    database = getattr(case.installation, "database", "no database")
    own = psutil.Process(case.site.process.pid).children(recursive=True)
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            command = " ".join(process.cmdline())
            if database in command or (process in own and "gunicorn" in command):
                total += sum(process.cpu_times()[:2])
    return total


def measure(case: Case) -> None:
    before = cpu_seconds(case)
    latencies = vote(case.people, VOTES_PER_ROUND * VOLUNTEERS // len(case.people))
    case.cpu_ms.append(1000 * (cpu_seconds(case) - before) / len(latencies))
    case.latencies += latencies


def other_costs(case: Case) -> str:
    cookies = {"sessionid": case.installation.python(SIGN_IN)}
    milliseconds = []
    for _ in range(9):
        response = requests.get(f"{case.site.url}/console/campaigns/c/", cookies=cookies)
        assert response.ok and not response.history
        milliseconds.append(1000 * response.elapsed.total_seconds())
    small = write_comments(case.installation.home / "small.csv", 1000)
    _, cpu = timed(case.installation, "ingest", small, "--source", "s")
    return f"dashboard {median(milliseconds):.0f} ms; 1,000 more rows {cpu:.2f} s of CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 1_000_000])
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--no-history", action="store_true", help="leave out the cases with votes")
    options = parser.parse_args()
    with ExitStack() as stack:
        url = stack.enter_context(services.postgres(durable=True)) if options.postgres else None
        cases = [set_up(stack, size, url, used=False) for size in options.sizes]
        alone = []
        if not options.no_history:
            # Alone in a campaign, all of a volunteer's votes stay in the queue ahead of them.
            largest = cases[-1]
            for slug, head_start in (("newcomer", 0), ("veteran", VETERAN_VOTES)):
                largest.installation.run("campaign", "create", slug, "--public")
                vote([person := RemoteVolunteer(largest.site.url, slug)], head_start)
                label = f"{largest.name}, one volunteer after {head_start:,} votes"
                alone.append(Case(label, largest.installation, largest.site, [person]))
            cases.append(set_up(stack, min(options.sizes), url, used=True))
        for _ in range(ROUNDS):
            for case in cases + alone:
                measure(case)
        for case in cases + alone:
            cost, p95 = median(case.cpu_ms), 1000 * quantiles(case.latencies, n=20)[-1]
            growth = cost / median((alone if case in alone else cases)[0].cpu_ms)
            print(f"{case.name}: {cost:.2f} ms of CPU per vote ({growth:.2f}×), p95 {p95:.0f} ms")
        for case in cases:
            print(f"{case.name}: {other_costs(case)}")


if __name__ == "__main__":
    main()
