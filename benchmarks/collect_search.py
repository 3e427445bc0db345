"""Times the corpus browser and the collectors' pages at a million comments.

python -m benchmarks.collect_search [--postgres] [COUNT]
"""

import os
import sys
import tempfile
import time
from contextlib import ExitStack
from statistics import median

import django

from benchmarks.collect import WORDS, made_up_text
from tests import services


def fill(count: int) -> None:
    from corpus import storing
    from corpus.records import Record
    from mutirao.jobs.runner import run_now

    began = time.perf_counter()
    for start in range(0, count, storing.BATCH):
        source = storing.source_named("large" if start else "small and old")
        numbers = range(start, start + storing.BATCH)
        records = [Record(made_up_text(n), str(n), "youtube", host="") for n in numbers]
        storing.store(source, storing.prepare(source, records))
    stored = time.perf_counter()
    run_now("corpus.index", {})
    indexed = time.perf_counter()
    run_now("collectors.recount", {})
    print(
        f"{count:,} made and stored in {stored - began:.0f} s, indexed in {indexed - stored:.0f} s"
    )


def time_pages() -> None:
    from django.test import Client

    from mutirao.accounts.models import Role, User
    from mutirao.installation import gather_static_files

    gather_static_files()
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create(username="admin", role=Role.ADMIN))
    searches = {
        "newest": "",
        "commonest word": f"q={WORDS[0]}",
        "rare word": f"q={WORDS[-1]}",
        "absent word": "q=inexistente",
        "common and rare": f"q={WORDS[0]}+{WORDS[-1]}",
        "phrase of common words": f'q="{WORDS[3]}+{WORDS[2]}+{WORDS[1]}"',
        "emoji (not indexed)": "q=🌞",
        "an old, small source": "source=1",
        "lexicon, with no match": "lexicon=on",
    }
    pages = {name: f"/console/comments/?{query}" for name, query in searches.items()}
    pages |= {name: f"/console/collectors/{name}" for name in ("", "counts/", "retention/")}
    for name, url in pages.items():
        times = []
        for _ in range(5):
            began = time.perf_counter()
            page = client.get(url)
            times.append(time.perf_counter() - began)
        assert page.status_code == 200
        found = page.text.count('class="comment"')
        cut = " before its time ran out" if found < 50 and "before=" in page.text else ""
        print(f"{name or url:<24}{median(times) * 1000:4.0f} ms, {found} found{cut}")


def main(arguments: list[str]) -> None:
    with ExitStack() as stack:
        os.environ["MUTIRAO_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["DJANGO_SETTINGS_MODULE"] = "mutirao.settings"
        os.environ["DATABASE_URL"] = (
            stack.enter_context(services.postgres()) if "--postgres" in arguments else ""
        )
        django.setup()
        from mutirao.installation import prepare

        prepare()
        fill(int(next(filter(str.isdecimal, arguments), 1_000_000)))
        time_pages()


if __name__ == "__main__":
    main(sys.argv[1:])
