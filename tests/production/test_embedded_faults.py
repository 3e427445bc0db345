"""The default set-up, on one machine, with things dying under it while people vote."""

import sqlite3
from contextlib import closing, suppress

import psutil

from mutirao.web import transfers
from tests import services
from tests.installations import Installation
from tests.production import faults
from tests.production.isolation import filled, isolated, shell, small_disk
from tests.production.people import MARK, SLUG, Admin, Crowd, write_votes


def kill(site, argument):
    (service,) = [p for p in psutil.Process(site.process.pid).children() if argument in p.cmdline()]
    for process in [service, *service.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def slow_downloads_leave_room_for_votes(admin, crowd, url):
    # With loopback's large segments, the whole file would fit in a socket's buffer.
    shell("ip", "link", "set", "lo", "mtu", "1500")
    unread = [admin.get(url, stream=True) for _ in range(4 * transfers.THREADS + 1)]
    assert {response.status_code for response in unread} == {200, 503}
    assert all(response.ok or "Retry-After" in response.headers for response in unread)
    crowd.goes_on()
    for response in unread:
        response.close()
    services.wait_until(lambda: admin.get(url).ok, what="a free place")


@isolated
def test_no_vote_is_lost_or_doubled_and_jobs_go_on(tmp_path, installation):
    disk = small_disk(tmp_path / "disk", 128)
    mutirao = Installation(disk / "home", copy_of=installation)
    log = tmp_path / "up.log"

    def query(sql):
        with closing(sqlite3.connect(mutirao.home / "mutirao.sqlite3", timeout=60)) as link, link:
            return link.execute(sql).fetchall()

    mutirao.run("campaign", "create", SLUG, "--public")
    mutirao.run("campaign", "import", SLUG, write_votes(tmp_path / "votes.csv"))
    with mutirao.up(port=8000, log=log, every_worker=True) as site:
        admin = Admin(site.url).sign_up(site.admin_link)
        admin.ended(admin.start_import("primeira", 2000))
        with Crowd(site.url).voting() as crowd:
            kill(site, "gunicorn")
            crowd.goes_on()

            job = admin.start_import("segunda", faults.ROWS)
            faults.wait_for_a_checkpoint(query, job)
            kill(site, "--queues=default")
            faults.skip_the_silence(query, job)

            # `up` itself, which takes its processes with it and leaves the port free.
            faults.wait_for_a_checkpoint(query, job)
            children = psutil.Process(site.process.pid).children(True)
            site.process.kill()
            services.wait_until(lambda: all(map(has_ended, children)), what="the children's end")
            faults.skip_the_silence(query, job)
            with mutirao.up(port=8000, log=tmp_path / "again.log") as again:
                crowd.goes_on()
                faults.check_import(admin, query, job, attempts=3)

                release = faults.release_on_a_full_disk(admin, crowd, disk)
                slow_downloads_leave_room_for_votes(admin, crowd, release["files"][0]["url"])
                assert len(list(mutirao.home.glob("files/releases/*"))) == 2  # snapshot and export

                # With no room even for a vote, it is refused, to be sent again.
                query("PRAGMA wal_checkpoint(TRUNCATE)")
                crowd.refusals.clear()
                with filled(disk, leaving=0):
                    services.wait_until(lambda: 503 in crowd.refusals, what="a refusal")
                crowd.goes_on()
                crowd.stop()
                assert again.process.poll() is None
    crowd.check_against(query)
    assert mutirao.json("doctor")["faults"] == []
    assert MARK not in log.read_text() + again.log.read_text()
