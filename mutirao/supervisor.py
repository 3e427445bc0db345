"""Runs the web server, the workers and the scheduler as one program."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path

import psutil

from mutirao.errors import UserError
from mutirao.home import remember_address

logger = logging.getLogger(__name__)

# Each queue has its own slots, so that a stream or a training run holds up nothing else.
WORKER_SLOTS = {"default": 3, "collect": 3, "gpu": 1}
FOLDER_VARIABLES = ("MUTIRAO_HOME", "MUTIRAO_DATASETS")
GRACE_SECONDS = 4
# A service that dies sooner than this would only die again.
SETTLED_SECONDS = 5


@dataclass
class Service:
    name: str
    arguments: list[str]
    sockets: list[int] = field(default_factory=list)

    def start(self) -> None:
        self.started_at = time.monotonic()
        folders = {name: os.environ[name] for name in FOLDER_VARIABLES if os.environ.get(name)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", *self.arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # only Celery's farewells; logs go to standard error
            pass_fds=self.sockets,
            # These programs import from their working folder, and the user's may hold anything.
            cwd=Path(__file__).parent.parent,
            env=os.environ | {k: str(Path(v).expanduser().resolve()) for k, v in folders.items()},
        )

    def keep_alive(self) -> None:
        code = self.process.poll()
        if code is None:
            return
        if code > 0 and time.monotonic() - self.started_at < SETTLED_SECONDS:
            raise UserError("The %(name)s could not start; its message is above.", name=self.name)
        logger.warning("The %s stopped; starting it again", self.name)
        self.start()


def serve(host: str, port: int, *, on_ready: Callable[[], None]) -> None:
    listener = _listen(host, port)
    port = listener.getsockname()[1]
    reachable = "127.0.0.1" if host == "0.0.0.0" else host
    remember_address(f"http://{reachable}:{port}")

    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    web, background = _web_server(listener), _background_services()
    try:
        web.start()
        # The site comes first: four more processes starting beside it would double the wait.
        while not _answers(reachable, port):
            if stopping.is_set():
                return
            web.keep_alive()
        for service in background:
            service.start()
        on_ready()
        while not stopping.wait(0.5):
            for service in (web, *background):
                service.keep_alive()
    finally:
        _stop_descendants()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=2048)
    except (OSError, OverflowError) as error:
        raise UserError(
            "Cannot listen on %(address)s (%(why)s). Choose another port with --port.",
            address=f"{host}:{port}",
            why=os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error,
        ) from error


def _web_server(listener: socket.socket) -> Service:
    processes = min(os.cpu_count() or 1, 4)
    arguments = [
        "gunicorn", "mutirao.wsgi", "--preload", f"--bind=fd://{listener.fileno()}",
        f"--workers={processes}", "--threads=4", "--keep-alive=75", "--graceful-timeout=2",
        "--log-level=warning", "--no-control-socket",
    ]  # fmt: skip
    return Service("web server", arguments, [listener.fileno()])


def _background_services() -> list[Service]:
    celery = ["celery", "--quiet", "--app=mutirao.celery"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    workers = [
        Service(
            f"{queue} worker",
            [*celery, "worker", f"--queues={queue}", "--pool=threads", f"-c{slots}", *alone],
        )
        for queue, slots in WORKER_SLOTS.items()
    ]
    return [*workers, Service("scheduler", [*celery, "beat"])]


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=1)
    try:
        connection.request("GET", "/account/login/")
        connection.getresponse().read()
    except OSError:
        return False
    finally:
        connection.close()
    return True


def _stop_descendants() -> None:
    """Jobs cut short here resume from their checkpoints at the next start."""
    processes = psutil.Process().children(recursive=True)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
    _, stubborn = psutil.wait_procs(processes, timeout=GRACE_SECONDS)
    for process in stubborn:
        with suppress(psutil.NoSuchProcess):
            process.kill()
