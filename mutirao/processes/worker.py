"""What Celery runs: one task, for a job's row, and a scheduler for the periodic functions."""

import logging
import os
import sys
import threading
import warnings
from contextlib import closing
from typing import Any

from celery import beat, bootsteps, signals
from celery.exceptions import SecurityWarning
from celery.worker import state
from django.conf import settings

from mutirao.jobs.registry import QUEUES, Periodic, periodic_functions
from mutirao.processes.celery import RUN_JOB, app
from mutirao.processes.home import setup_lock
from mutirao.processes.logs import log_crashes

os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every view
# Celery's warning about root is about pickled messages; ours are JSON and hold one number.
warnings.filterwarnings("ignore", category=SecurityWarning)
# Being told to stop is no error of a pool's process.
logging.getLogger("multiprocessing").addFilter(lambda line: "SIGTERM" not in line.getMessage())
# Nor is the job that it leaves, which resumes at the next start.
logging.getLogger("celery.worker.request").addFilter(lambda _: state.should_stop is None)


JOB_NICENESS = 10
# An open database connection must not be copied into a new pool process.
_using_database = threading.Lock()
os.register_at_fork(
    before=_using_database.acquire,
    after_in_parent=_using_database.release,
    after_in_child=_using_database.release,
)


@app.task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    from django.db import connection

    from mutirao.jobs.runner import work_on

    os.nice(max(JOB_NICENESS - os.nice(0), 0))  # votes come first
    try:
        work_on(job_id)
    finally:
        connection.close()  # or a restart of the database would cost the next job its message


@signals.worker_init.connect
@signals.beat_init.connect
def prepare_installation(**_: Any) -> None:
    from django.db import connections

    from mutirao.errors import UserError
    from mutirao.processes import installation

    log_crashes()
    try:
        installation.prepare()
    except UserError as error:
        raise SystemExit(str(error)) from error  # Celery would only log an ordinary exception
    connections.close_all()
    if settings.EMBEDDED_BROKER:
        # This transport makes its tables on first use, and loses if two processes race to it.
        with setup_lock(), app.connection_for_write() as connection:
            for queue in QUEUES:
                connection.default_channel.queue_declare(queue)
            # It would pass a polling_interval option on to SQLAlchemy, which rejects it.
            type(connection.transport).polling_interval = 0.25


_WORKER_PID = os.getpid()


@signals.worker_process_init.connect
def end_if_orphaned(**_: Any) -> None:
    """Celery has just tied this process to the worker, which may have been stopped before that."""
    if sys.platform == "linux" and os.getppid() != _WORKER_PID:
        os._exit(0)


def forget_the_parents_broker() -> None:
    """The embedded transport keeps its open connections in a class attribute."""
    if settings.EMBEDDED_BROKER:
        from kombu.transport.sqlalchemy import Channel

        Channel._engines.clear()


os.register_at_fork(after_in_child=forget_the_parents_broker)


def _pulse_of(*parts: str) -> tuple[Periodic, int]:
    from django.db import connection

    from mutirao.health import heartbeats

    def record_pulse() -> None:
        with _using_database, closing(connection):
            for part in parts:
                heartbeats.beat(part)

    return record_pulse, heartbeats.PULSE_SECONDS


class Pulsing(bootsteps.StartStopStep):
    """Runs only while the worker is connected to its broker, so a pulse means it can work."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, consumer: Any) -> None:
        from mutirao.jobs.runner import call_periodic

        record, every = _pulse_of(*app.amqp.queues.consume_from)
        call_periodic(record)
        self.timer = consumer.timer.call_repeatedly(every, call_periodic, (record,))

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()


app.steps["consumer"].add(Pulsing)


class InlineScheduler(beat.Scheduler):
    """Calls periodic functions itself: in a queue they would wait behind the jobs they rescue."""

    def setup_schedule(self) -> None:
        from mutirao.health.heartbeats import SCHEDULER

        self.functions = periodic_functions() | {"pulse": _pulse_of(SCHEDULER)}
        self.functions["pulse"][0]()
        self.update_from_dict(
            {name: {"task": name, "schedule": every} for name, (_, every) in self.functions.items()}
        )

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        from mutirao.jobs.runner import call_periodic

        call_periodic(self.functions[entry.task][0])

    @property
    def producer(self) -> None:
        """Nothing is published from here, so a broker that is down must not stop the clock."""
