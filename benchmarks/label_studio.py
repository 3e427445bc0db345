"""Label Studio on PostgreSQL, driven through its API alone: its pages contact the internet."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests

from benchmarks.stage import VOLUNTEERS, Server, gunicorn
from tests import services

DATABASE = "label_studio"
IMPORT_BATCH = 100_000
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
FORM = """<View><Text name="text" value="$text"/><Choices name="label" toName="text">
<Choice value="abusive"/><Choice value="clean"/></Choices></View>"""
SET_UP = f"""
import django; django.setup()
from django.core.management import call_command
call_command("migrate", verbosity=0)
from organizations.functions import create_organization
from rest_framework.authtoken.models import Token
from users.models import User
people = [User.objects.create_user(f"v{{n}}@example.org", "") for n in range({VOLUNTEERS})]
group = create_organization("benchmark", people[0], legacy_api_tokens_enabled=True)
for person in people:
    group.add_user(person)
    person.active_organization = group
    person.save()
    print(Token.objects.get_or_create(user=person)[0].key)
"""


class Account:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._session = url, requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Token {token}"

    def call(self, method: str, path: str, body: Any = None) -> Any:
        response = self._session.request(method, f"{self._url}/api/{path}", json=body)
        response.raise_for_status()
        return response.json()

    def new_project(self, comments: Iterable[tuple[str, str]]) -> int:
        settings = {"title": "benchmark", "label_config": FORM, "maximum_annotations": 3}
        project = self.call("POST", "projects/", settings)["id"]
        tasks = ({"key": key, "text": text} for key, text in comments)
        while batch := list(islice(tasks, IMPORT_BATCH)):
            self.call("POST", f"projects/{project}/import", batch)
        return project


class Voter:
    def __init__(self, account: Account, project: int) -> None:
        self._account, self._project = account, project
        self._take_next()

    def vote(self, label: str) -> None:
        result = {"from_name": "label", "to_name": "text", "type": "choices"}
        result["value"] = {"choices": [label]}
        self._account.call("POST", f"tasks/{self._task}/annotations/", {"result": [result]})
        self._take_next()

    def _take_next(self) -> None:
        self._task = self._account.call("GET", f"projects/{self._project}/next/")["id"]


@contextmanager
def serving(
    environment: Path, folder: Path, postgres: str
) -> Iterator[tuple[Server, list[Account]]]:
    """Each start has a new database: a copy of the first, whose migrations take minutes."""
    is_first, address = not folder.exists(), urlsplit(postgres)
    folder.mkdir(exist_ok=True)
    env = OFFLINE | {
        "PYTHONPATH": str(next(environment.glob("lib/*/site-packages/label_studio"))),
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "BASE_DATA_DIR": str(folder),
        "LOG_LEVEL": "WARNING",
        "DJANGO_DB": "default",
        "POSTGRE_NAME": DATABASE,
        "POSTGRE_USER": str(address.username),
        "POSTGRE_HOST": str(address.hostname),
        "POSTGRE_PORT": str(address.port),
    }
    if is_first:
        services.run_sql(postgres, "CREATE DATABASE migrated")
        command = [environment / "bin/python", "-c", SET_UP]
        variables = os.environ | env | {"POSTGRE_NAME": "migrated"}
        (folder / "tokens").write_bytes(subprocess.check_output(command, env=variables, cwd=folder))
    services.run_sql(postgres, f"DROP DATABASE IF EXISTS {DATABASE} WITH (FORCE)")
    services.run_sql(postgres, f"CREATE DATABASE {DATABASE} TEMPLATE migrated")
    tokens = (folder / "tokens").read_text().split()[-VOLUNTEERS:]
    arguments = ("-w2", "--threads=4", "--preload", "core.wsgi")
    with gunicorn(environment, folder, *arguments, **env) as server:
        yield server, [Account(server.url, token) for token in tokens]
