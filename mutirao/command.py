"""The base of every `mutirao` command."""

import json
from argparse import RawDescriptionHelpFormatter
from textwrap import fill
from typing import Any

from django.core.management import base
from django.utils import translation

from mutirao import installation
from mutirao.errors import UserError


class _Formatter(base.DjangoHelpFormatter, RawDescriptionHelpFormatter):
    pass


class BaseCommand(base.BaseCommand):
    """Sets the installation up, speaks English, and turns a UserError into one message."""

    example = ""
    takes_json = False
    needs_database = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--no-color", "--force-color",
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> base.CommandParser:
        parser = super().create_parser(
            prog_name, subcommand, epilog=f"example:\n  {self.example}", formatter_class=_Formatter
        )
        parser.description = fill(self.help, 90)
        if self.takes_json:
            parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.wants_json = options.get("json", False)
        try:
            if self.needs_database:
                installation.prepare()
            with translation.override("en"):
                return super().execute(*args, **options)
        except (UserError, OSError) as error:
            raise base.CommandError(str(error)) from error
        except KeyboardInterrupt:
            raise base.CommandError("Interrupted.", returncode=130) from None

    def answer(self, result: dict[str, Any], sentence: str) -> None:
        """Print the result: as JSON if that was asked for, otherwise as the sentence."""
        self.stdout.write(json.dumps(result, ensure_ascii=False) if self.wants_json else sentence)
