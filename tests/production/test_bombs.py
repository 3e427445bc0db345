import json
import os
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Upload
from tests.installations import ROOT
from tests.production import bombs


@pytest.mark.one_engine
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_each_is_refused_under_a_memory_cap(tmp_path, admin_client):
    names = bombs.write_all(tmp_path)
    environment = {
        "DJANGO_SETTINGS_MODULE": "tests.settings",
        "ARROW_DEFAULT_MEMORY_POOL": "system",
    }
    done = subprocess.run(
        [sys.executable, "-m", "tests.production.bombs", tmp_path],
        env=os.environ | environment,
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=300,
    )
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    refusals = {name: why for name, why, _ in map(json.loads, done.stdout.splitlines())}
    assert [name for name in names if not refusals[name] or "alloc" in refusals[name]] == []

    for name in ("deep.json", "one-row.xlsx", "listed.parquet"):
        file = SimpleUploadedFile(name, (tmp_path / name).read_bytes())
        assert refusals[name] in admin_client.post("/console/sources/upload/", {"file": file}).text
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("path", "size"), [("/console/sources/upload/", 5 * 1024**3), ("/removal/", 5 * 1024**2)]
)
def test_an_oversized_body_is_refused_unread(admin_client, path, size):
    assert admin_client.post(path, CONTENT_LENGTH=str(size)).status_code == 413


@pytest.mark.parametrize("depth", [300, 990, 100_000])
def test_the_api_refuses_deep_nesting(admin_client, depth):
    body = '{"settings": {"a": ' + "[" * depth + "]" * depth + "}}"
    response = admin_client.post("/api/v1/runs/", body, content_type="application/json")
    assert response.status_code == 400 and "Malformed JSON" in response.json()["detail"]
