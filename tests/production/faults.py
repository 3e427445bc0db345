"""The steps that the fault tests share."""

from tests import services
from tests.production.isolation import filled
from tests.production.people import SLUG

ROWS = 30_000


def wait_for_a_checkpoint(query, job):
    """Until a worker has stored another part of the import."""

    def state():
        return query(f"SELECT status, CAST(checkpoint AS text) FROM jobs_job WHERE id = {job}")[0]

    _, before = state()
    services.wait_until(lambda: state()[1] != before, what="a checkpoint", every=0.02)
    assert state()[0] == "running"


def skip_the_silence(query, job):
    """Spares the test the 45 seconds after which the scheduler gives a worker up."""
    query(f"UPDATE jobs_job SET heartbeat_at = '2020-01-01 00:00:00' WHERE id = {job}")


def check_import(admin, query, job, *, attempts):
    result = admin.ended(job)["result"]
    assert (result["added"], result["duplicates"]) == (ROWS, 0)
    assert query(f"SELECT attempt FROM jobs_job WHERE id = {job}")[0][0] >= attempts


def release_on_a_full_disk(admin, crowd, disk):
    """It fails, says why and leaves nothing to download. With room again, a retry makes it."""
    with filled(disk, leaving=200_000):
        job = admin.ended(admin.api(f"campaigns/{SLUG}/releases/")["id"])
        assert job["status"] == "failed" and "No space left" in job["error"], job
        assert admin.releases() == []
        assert admin.get(f"/api/v1/releases/{SLUG}/v1/files/items.jsonl").status_code == 404
    crowd.goes_on()
    admin.api(f"jobs/{job['id']}/retry/")
    assert admin.ended(job["id"])["status"] == "done"
    (release,) = admin.releases()
    admin.check_downloads(release)
    return release
