"""A network and mounts of a test's own: servers keep their real ports, and nothing gets out."""

import ctypes
import functools
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

CLONE_NEWNS, CLONE_NEWNET = 0x20000, 0x40000000


def isolated(test):
    """Runs the test in a thread with new namespaces, which end with it and with its children."""

    def enter_and_run(arguments):
        if sys.platform != "linux" or ctypes.CDLL(None).unshare(CLONE_NEWNS | CLONE_NEWNET):
            pytest.skip("Making namespaces needs root on Linux")
        shell("mount", "--make-rprivate", "/")
        shell("ip", "link", "set", "lo", "up")
        test(**arguments)

    @functools.wraps(test)
    def run(**arguments):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(enter_and_run, arguments).result()

    return pytest.mark.one_engine(run)


def shell(*command):
    subprocess.run(command, check=True)


def name_hosts(folder, addresses):
    hosts = folder / "hosts"
    hosts.write_text("".join(f"{address} {name}\n" for name, address in addresses.items()))
    shell("mount", "--bind", hosts, "/etc/hosts")


def small_disk(folder, megabytes):
    folder.mkdir(exist_ok=True)
    shell("mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "small", folder)
    return folder


@contextmanager
def filled(disk, *, leaving):
    assert disk.is_mount()
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file, suppress(OSError):  # a vote may take the last
        while (room := shutil.disk_usage(disk).free - leaving) > 0:
            file.write(bytes(min(room, 1024**2)))
    try:
        yield
    finally:
        ballast.unlink()
