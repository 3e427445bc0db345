"""Many volunteers, each on a connection of their own, while workers import and release."""

import asyncio
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from statistics import median
from threading import Event
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from benchmarks import stage
from tests.installations import Installation, Site

PAUSE_SECONDS, SECONDS, IMPORTED = 5, 60, 2_000_000
START_JOBS = """
from annotation.models import Campaign
from mutirao.jobs.actions import enqueue
enqueue("corpus.ingest", {{"path": "{path}", "source": "{source}"}})
enqueue("releases.create", {{"campaign": Campaign.objects.get(slug="c").pk}})
"""
STOP_IMPORT = """
from mutirao.jobs.actions import cancel
job = Job.objects.filter(kind="corpus.ingest").latest("pk")
print(job.checkpoint["rows"])
cancel(job)
"""
RELEASE = """
job = Job.objects.filter(kind="releases.create").latest("pk")
print(job.finished_at and f"{job.status} in {(job.finished_at - job.created_at).seconds} s")
"""


class Phone:
    """A bare HTTP client: a full one would take as much of the two cores as the server does."""

    def __init__(self, url: str) -> None:
        self._address, self._is_open, self.token = urlsplit(url), False, ""

    async def post(self, path: str, **fields: Any) -> Any:
        if not self._is_open:
            where = self._address.hostname, self._address.port
            self._reader, self._writer = await asyncio.open_connection(*where)
        body = json.dumps(fields)
        self._writer.write(
            f"POST /api/v1/campaigns/c/{path}/ HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {self.token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        if not head.startswith(b"http/1.1 200"):
            raise ConnectionError(head[:12])
        length = int(head.partition(b"content-length:")[2].split()[0])
        answer = json.loads(await self._reader.readexactly(length))
        # The server keeps only so many connections open.
        self._is_open = b"connection: close" not in head
        if not self._is_open:
            self._writer.close()
        return answer


@dataclass
class Record:
    latencies: list[float] = field(default_factory=list)
    errors: int = 0


async def _arrive(url: str) -> tuple[Phone, int]:
    phone = Phone(url)
    phone.token = (await phone.post("join", consent=True))["token"]
    return phone, (await phone.post("next", count=1))["items"][0]["id"]


async def _keep_voting(phone: Phone, item: int, record: Record) -> None:
    due = time.monotonic() + random.uniform(0, PAUSE_SECONDS)
    try:
        for _ in range(SECONDS // PAUSE_SECONDS):
            await asyncio.sleep(due - time.monotonic())
            vote = {"item": item, "label": stage.any_label(), "key": uuid4().hex, "next": 1}
            item = (await phone.post("votes", **vote))["items"][0]["id"]
            # From when it was due, so that a slow answer cannot hide the next one's wait.
            record.latencies.append(time.monotonic() - due)
            due += PAUSE_SECONDS
    except (OSError, asyncio.IncompleteReadError):
        record.errors += 1


def during_an_import_and_a_release(installation: Installation, site: Site, people: int) -> None:
    source, record = uuid4().hex[:4], Record()
    path = stage.write_comments(installation.home / "more.csv", IMPORTED, source)

    async def crowd() -> None:
        phones = [await _arrive(site.url) for _ in range(people)]
        installation.python(START_JOBS.format(path=path, source=source))
        await asyncio.gather(*(_keep_voting(*each, record) for each in phones))

    with ThreadPoolExecutor(1) as pool:
        largest = pool.submit(stage.largest_process, site.process.pid, ended := Event())
        try:
            asyncio.run(crowd())
            rows = int(installation.python(STOP_IMPORT))
            while (release := installation.python(RELEASE)) == "None":
                time.sleep(10)
        finally:
            ended.set()
    print(
        f"{people:,} volunteers, {len(record.latencies):,} votes, {record.errors} errors: median "
        f"{1000 * median(record.latencies):.0f} ms, p95 {stage.p95(record.latencies):.0f} ms, "
        f"slowest {1000 * max(record.latencies):.0f} ms",
        flush=True,
    )
    print(
        f"Meanwhile {rows:,} rows were imported; the release was {release}; "
        f"the largest process took {largest.result():.0f} MB",
        flush=True,
    )
    path.unlink()
