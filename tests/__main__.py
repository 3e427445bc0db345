"""`./run test`: every test on SQLite and, beside it, the database tests on PostgreSQL.

`--sqlite` or `--postgres` runs one of the two. Other arguments go to pytest.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack

from tests import services

PYTEST = [sys.executable, "-m", "pytest", "-q"]
NO_TESTS_SELECTED = 5


def side_by_side(arguments, lanes):
    """The exit codes of the lanes that had tests. The first reports as it goes, the rest after."""
    with ExitStack() as stack:
        running = {}
        for name, (options, variables) in lanes.items():
            report = stack.enter_context(tempfile.TemporaryFile("w+")) if running else None
            process = subprocess.Popen(
                [*PYTEST, *options, *arguments], env=os.environ | variables, stdout=report
            )
            running[name] = stack.enter_context(process), report
        for name, (process, report) in running.items():
            if not report:
                print(f"On {name}:", flush=True)
            if process.wait() != NO_TESTS_SELECTED and report:
                report.seek(0)
                print(f"\nOn {name}:\n{report.read()}", end="", flush=True)
    return [each.returncode for each, _ in running.values() if each.returncode != NO_TESTS_SELECTED]


def main(arguments):
    only = {"--sqlite", "--postgres"} & set(arguments)
    arguments = [argument for argument in arguments if argument not in only]
    if {"-h", "--help", "--version"} & set(arguments):
        return subprocess.call([*PYTEST, *arguments])
    found = {
        "PostgreSQL": services.postgres_programs(),
        "Redis": shutil.which("redis-server"),
        "Chromium": services.chromium(),
    }
    missing = ", ".join(name for name, program in found.items() if not program)
    if missing and os.environ.get("CI"):
        return f"CI skips nothing, and these are not installed: {missing}"

    # The tests start hundreds of processes, and each would compile the whole project again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with ExitStack() as stack:
        lanes = {}
        if only != {"--postgres"}:
            lanes["SQLite"] = ["--numprocesses=2", "--dist=loadgroup"], {}
        if found["PostgreSQL"] and only != {"--sqlite"}:
            # Autovacuum cannot see a test's rows, and would have queries planned for empty tables.
            url = stack.enter_context(services.postgres(autovacuum=False))
            lanes["PostgreSQL"] = [], {"TEST_POSTGRES_URL": url}
        if len(lanes) > 1:
            # Jobs lower their priority to this, and would starve beside the other lane's tests.
            os.nice(max(10 - os.nice(0), 0))
        codes = side_by_side(arguments, lanes)
    if missing:
        print(f"Not installed, so the tests that need them were skipped: {missing}")
    return int(not codes or any(codes))


sys.exit(main(sys.argv[1:]))
