"""What a job's handler sees of its job."""

import sys
import time
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from mutirao.jobs.models import Job, Status


class Stopped(BaseException):
    """The job was cancelled or given to another worker. Not an Exception, so no handler eats it."""


class Postponed(BaseException):
    """Raised by a handler to free the worker and continue from its checkpoint later."""

    def __init__(self, until: datetime, why: str) -> None:
        self.until = until
        self.why = why


class Work:
    def __init__(self, job: Job, *, on_terminal: bool = False) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self.checkpoint: dict[str, Any] = job.checkpoint
        self._on_terminal = on_terminal
        self._reported_at = 0.0

    def progress(self, done: int, total: int | None = None, note: str = "") -> None:
        """Show how far the job is, and stop if it was cancelled. Cheap enough for a loop."""
        if time.monotonic() - self._reported_at < 0.5 and done != total:
            return
        self._reported_at = time.monotonic()
        self._write(done=done, total=total, note=note[:300])
        if self._on_terminal:
            amount = f"{min(done / total, 1):.0%}" if total else f"{done:,}"
            redraw = sys.stderr.isatty()
            print(f"{amount} {note}", end="\x1b[K\r" if redraw else "\n", file=sys.stderr)

    def save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """Record where to resume. Call it in the transaction that writes the rows.

        If the job is no longer ours this raises, and so rolls those rows back.
        """
        self._write(checkpoint=checkpoint)
        self.checkpoint = checkpoint

    def update(self, **fields: Any) -> bool:
        """Write to the row, unless this attempt has lost it."""
        return bool(self._row().update(heartbeat_at=timezone.now(), **fields))

    def is_ours(self) -> bool:
        return self._row().exists()

    def _write(self, **fields: Any) -> None:
        if not self.update(**fields):
            raise Stopped

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Status.RUNNING)
