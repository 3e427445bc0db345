"""Follows the console's links as an admin, and times each kind of page that they lead to."""

import re
from statistics import median
from urllib.parse import urljoin

import lxml.html
import requests

from tests.installations import Installation, Site

SEARCHES = ["de", "brasil", "presidente+vergonha", "%22bom+dia%22", "inexistente", "c777777"]
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.get_or_create(username="admin", role="admin")[0])
print(client.cookies["sessionid"].value)
"""
SLOWEST = 12


def _fetched(browser: requests.Session, url: str) -> requests.Response:
    """A download is timed to its first byte, and not read."""
    with browser.get(url, stream=True) as response:
        if "html" in response.headers["Content-Type"]:
            assert response.content
        return response


def time_the_console(installation: Installation, site: Site) -> None:
    browser = requests.Session()
    browser.trust_env = False
    browser.cookies["sessionid"] = installation.python(SIGN_IN)
    waiting = ["/console/", "/datasets/", *(f"/console/comments/?q={each}" for each in SEARCHES)]
    seen, milliseconds = set(), {}
    while waiting:
        path = waiting.pop(0)
        if (kind := re.sub(r"\d+", "0", path)) in seen:
            continue
        seen.add(kind)
        responses = [_fetched(browser, site.url + path) for _ in range(3)]
        assert all(each.ok and "/login/" not in each.url for each in responses), path
        milliseconds[path] = 1000 * median(each.elapsed.total_seconds() for each in responses)
        if "html" in responses[0].headers["Content-Type"]:
            links = lxml.html.fromstring(responses[0].content).xpath("//a[not(@download)]/@href")
            paths = (urljoin(path, link).partition("#")[0] for link in links)
            waiting += [each for each in paths if each.startswith(("/console/", "/datasets/"))]
    print(f"{len(milliseconds)} pages, median {median(milliseconds.values()):.0f} ms. The slowest:")
    for path in sorted(milliseconds, key=milliseconds.__getitem__, reverse=True)[:SLOWEST]:
        print(f"{milliseconds[path]:7.0f} ms  {path}", flush=True)
