"""Installing, starting and stopping."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv

import psutil
import pytest
import requests

from tests.installations import ROOT, Installation


def descendants(site):
    return psutil.Process(site.process.pid).children(recursive=True)


@pytest.mark.every_worker
def test_a_dead_worker_is_replaced_its_job_resumes_and_ctrl_c_stops_everything(installation, site):
    path = installation.home / "comments.txt"
    path.write_text("um\ndois")
    services_of_up = psutil.Process(site.process.pid).children()
    (worker,) = [child for child in services_of_up if "--queues=default" in child.cmdline()]
    worker.kill()
    installation.python(
        "Job.objects.create(kind='corpus.ingest', queue='default', status='running', language='en',"
        f" params={{'path': '{path}', 'source': 's'}}, heartbeat_at='2020-01-01T00:00Z')"
    )
    installation.python(
        "from tests.services import wait_until; wait_until(lambda: Comment.objects.count() == 2)"
    )

    port = site.url.rpartition(":")[2]
    assert "Choose another port" in installation.run("up", "--port", port, check=False).stderr
    # A job that Ctrl-C cuts short is no error, and is left to resume.
    path.write_text("\n".join(f"comentário {number}" for number in range(500_000)))
    installation.python(
        "from mutirao.jobs.actions import enqueue; from tests.services import wait_until\n"
        f"enqueue('corpus.ingest', {{'path': '{path}', 'source': 's'}})\n"
        "wait_until(lambda: Comment.objects.count() > 25_000)"
    )
    children = descendants(site)
    os.killpg(site.process.pid, signal.SIGINT)
    assert site.process.wait(30) == 0
    assert len(children) >= 6 and psutil.wait_procs(children, timeout=10)[1] == []
    assert installation.python("print(Job.objects.latest('pk').status)") == "running"


def test_a_process_with_the_wrong_secret_refuses_to_start(installation):
    installation.env["MUTIRAO_SECRET_KEY"] = "another"
    refused = installation.run("up", check=False)
    assert refused.returncode == 1 and "another secret key" in refused.stderr


def test_help_lists_the_commands_and_loads_no_heavy_library(tmp_path):
    installation = Installation(tmp_path)
    installation.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = installation.run("--help")
    assert {"up", "ingest", "campaign", "release", "train"} <= set(done.stdout.split())
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"sklearn", "torch", "tensorflow", "pyarrow", "selenium"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout(tmp_path, origin, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*command, **options):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options)

    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).stdout.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", copy)
        target = str(next((copy / "dist").glob("*.whl")))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            run("git", *step, cwd=copy)
        target = f"git+{copy.as_uri()}"

    # A new environment that borrows this one's libraries, but not its link to the checkout.
    environment = tmp_path / "environment"
    venv.create(environment)
    (packages,) = environment.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(environment / "bin/python", "-m", "pip", "install", *offline, target)
    shutil.rmtree(copy)

    installation = Installation(tmp_path / "home")
    installation.program = [str(environment / "bin/mutirao")]
    assert installation.python("import corpus; print(corpus.__file__)").startswith(str(packages))
    url = installation.json("campaign", "sample")["url"]
    with installation.up(every_worker=True) as site:
        page = requests.get(site.admin_link).text
        assert "Boas-vindas ao Mutirão" in page
        sheet = page.partition('<link rel="stylesheet" href="')[2].partition('"')[0]
        assert "--brand" in requests.get(site.url + sheet).text
        assert "Aviso de conteúdo" in requests.get(site.url + url[url.index("/c/") :]).text
