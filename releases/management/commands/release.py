from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from mutirao.command import BaseCommand
from mutirao.errors import UserError
from mutirao.home import site_url
from mutirao.jobs.runner import run_now
from releases import copying, publishing
from releases.models import Access, Release


class Command(BaseCommand):
    help = (
        "“create” freezes a campaign into its next numbered version, as a draft that only admins "
        "see. “publish” puts a version in the public catalogue. “export” copies its files to a "
        "folder."
    )
    example = "mutirao release create eleicoes --out eleicoes-v1"
    takes_json = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["create", "publish", "export"])
        parser.add_argument("slug", help="the campaign's short name")
        parser.add_argument("--number", help="which version; default: the latest")
        parser.add_argument("--out", type=Path, metavar="DIR", help="copy the files here")
        parser.add_argument(
            "--access", choices=Access.values, help="for publish: who downloads; default: terms"
        )

    def handle(self, *args: Any, action: str, slug: str, out: Path | None, **options: Any) -> None:
        campaign = publishing.campaign_named(slug)
        if action == "export" and not out:
            raise UserError("Say where to, with --out.")
        if out:
            copying.check_destination(out)
        if action == "create":
            made = run_now("releases.create", {"campaign": campaign.pk}, subject=campaign.title)
            release = Release.objects.get(pk=made["release"])
        else:
            release = publishing.release_numbered(slug, options["number"])
        if action == "publish":
            publishing.publish(release, options["access"] or release.access)
        if out:
            copying.copy_files(release, out)
        self._report(release)

    def _report(self, release: Release) -> None:
        figures = release.figures
        path = release.public_path if release.published_at else release.get_absolute_url()
        result = {
            "version": release.version,
            "number": release.number,
            **{name: figures[name] for name in ("items", "undecided", "votes", "ids_only")},
            "splits": {row["name"]: row["total"] for row in figures["splits"]},
            "published": bool(release.published_at),
            "url": site_url() + path,
        }
        sentence = "Version {number}: {items:,} labelled, {undecided:,} undecided, {votes:,} votes."
        if figures["ids_only"]:
            sentence += "\n{ids_only:,} have no text: their platforms' terms forbid passing it on."
        sentence += "\nPublished at {url}" if release.published_at else "\nA draft, at {url}"
        self.answer(result, sentence.format(**result))
