"""A volunteer who uses the voting API over a real connection."""

import json
from http.client import HTTPConnection, RemoteDisconnected
from urllib.parse import urlsplit


class RemoteVolunteer:
    def __init__(self, url, slug, invite=""):
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
        self.base, self.token = f"/api/v1/campaigns/{slug}/", ""
        self.token = self.call("join/", consent=True, invite=invite)["token"]

    def call(self, path, method="POST", **body):
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        for last_try in (False, True):
            try:
                self.connection.request(
                    method, self.base + path, json.dumps(body).encode(), headers
                )
                response = self.connection.getresponse()
                break
            except (RemoteDisconnected, BrokenPipeError):  # the server closes idle connections
                self.connection.close()
                if last_try:
                    raise
        content = response.read()
        assert response.status < 300, (response.status, content)
        return json.loads(content or "{}")

    def next(self, count):
        return self.call("next/", count=count)["items"]

    def vote(self, item, label, **more):
        return self.call("votes/", item=item, label=label, **more)["items"]

    def undo(self, item):
        self.call(f"votes/{item}/", "DELETE")
