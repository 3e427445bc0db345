import subprocess
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import templatize

from mutirao.command import BaseCommand

KEYWORDS = [
    "_", "gettext", "gettext_lazy", "gettext_noop", "ngettext:1,2", "pgettext:1c,2",
    "pgettext_lazy:1c,2", "npgettext:1c,2,3",
    "UserError", "Unidentified", "NotAllowed", "Missing", "Conflict", "TooFast", "Unavailable",
]  # fmt: skip


class Command(BaseCommand):
    help = "Update and compile an app's Portuguese catalogue. Needs GNU gettext and a checkout."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("apps", nargs="+", help="the folders under locale/ to update")

    def handle(self, *args: Any, apps: list[str], **options: Any) -> None:
        for app in apps:
            catalogue = settings.ASSETS / "locale" / app / "pt_BR/LC_MESSAGES/django.po"
            catalogue.write_text(updated_catalogue(app, catalogue))
            compiled = catalogue.with_suffix(".mo")
            subprocess.run(["msgfmt", "--check-format", "--statistics", "-o", compiled, catalogue])


def updated_catalogue(app: str, catalogue: Path) -> str:
    """The catalogue with exactly the app's current messages.

    Django's makemessages knows one catalogue per project and none of the error classes.
    """
    extract = ["xgettext", "-LPython", "--from-code=UTF-8", "--no-location", "-o-", "-"]
    messages = _pipe([*extract, *(f"-k{keyword}" for keyword in KEYWORDS)], _source_of(app))
    merge = ["msgmerge", "-q", "--no-fuzzy-matching", "--no-wrap", str(catalogue), "-"]
    merged = _pipe(merge, messages.replace("charset=CHARSET", "charset=UTF-8"))
    tidy = _pipe(["msgattrib", "--no-obsolete", "--no-wrap", "--sort-output"], merged)
    return "".join(line for line in tidy.splitlines(True) if "POT-Creation-Date" not in line)


def _source_of(app: str) -> str:
    root: Path = settings.ASSETS
    other_apps = {path.name for path in settings.LOCALE_PATHS} - {"mutirao"}
    pieces = [path.read_text() for path in sorted((root / app).rglob("*.py"))]
    for path in sorted((root / "templates").rglob("*.*")):
        folder = path.relative_to(root / "templates").parts[0]
        if app == (folder if folder in other_apps else "mutirao"):
            pieces.append(templatize(path.read_text()))
    return "\n".join(pieces)


def _pipe(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
