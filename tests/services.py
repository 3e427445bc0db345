"""Throwaway servers for tests and benchmarks."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg2

# Where `.ci/run` puts the programs that Debian lacks.
PROGRAMS = Path(__file__).resolve().parent.parent / ".ci/programs/bin"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=90, what="a condition", every=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what}"
        time.sleep(every)
    return result


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def postgres_programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].resolve().parent if found else None


def program(name):
    return shutil.which(name, path=f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")


def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def postgres_folder(keep=None):
    """Makes a cluster in `data`, and yields the options that run a program beside it."""
    with tempfile.TemporaryDirectory(prefix="mutirao-postgres-") as scratch:
        folder = Path(keep or scratch)
        folder.mkdir(parents=True, exist_ok=True)
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        initdb = [postgres_programs() / "initdb", "-D", "data", "-U", "mutirao", "-E", "UTF8"]
        initdb += ["-A", "trust", "--locale=C.UTF-8", "--no-sync"]
        if not (folder / "data").exists():
            subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
        yield options


@contextmanager
def postgres(*, durable=False, keep=None, autovacuum=True):
    """Yields the URL of a new server's `postgres` database."""
    programs, port = postgres_programs(), free_port()
    with postgres_folder(keep) as options:
        command = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port)]
        command += ["-k", options["cwd"], "-c", f"fsync={'on' if durable else 'off'}"]
        command += ["-c", f"autovacuum={autovacuum}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as server:
            try:
                ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
                wait_until(lambda: subprocess.call(ready) == 0, what="PostgreSQL")
                yield f"postgres://mutirao@127.0.0.1:{port}/postgres"
            finally:
                server.send_signal(signal.SIGINT)


def run_sql(url, statement):
    connection = psycopg2.connect(url)
    connection.autocommit = True
    try:
        connection.cursor().execute(statement)
    finally:
        connection.close()


@contextmanager
def redis():
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: listens(port), what="Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()
