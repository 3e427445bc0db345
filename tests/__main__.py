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

NO_TESTS_SELECTED = 5


def main(arguments):
    only = {"--sqlite", "--postgres"} & set(arguments)
    pytest = [sys.executable, "-m", "pytest", "-q", *(a for a in arguments if a not in only)]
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
    codes = []
    with ExitStack() as stack:
        second = None
        if found["PostgreSQL"] and only != {"--sqlite"}:
            environment = os.environ | {
                "TEST_POSTGRES_URL": stack.enter_context(services.postgres())
            }
            report = stack.enter_context(tempfile.TemporaryFile("w+"))
            second = stack.enter_context(subprocess.Popen(pytest, env=environment, stdout=report))
        if only != {"--postgres"}:
            print("On SQLite:", flush=True)
            codes.append(subprocess.call(pytest))
        if second:
            print("\nOn PostgreSQL:", flush=True)
            if second.wait() != NO_TESTS_SELECTED:
                codes.append(second.returncode)
            report.seek(0)
            print(report.read(), end="")
    if missing:
        print(f"Not installed, so the tests that need them were skipped: {missing}")
    return int(any(codes))


sys.exit(main(sys.argv[1:]))
