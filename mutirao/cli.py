"""The `mutirao` command."""

import os
import sys


def main() -> None:
    # Not setdefault: another Django project's settings may be exported in this shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "mutirao.settings"
    from django.core.management import execute_from_command_line

    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(_overview())
    else:
        execute_from_command_line(["mutirao", *arguments])


def _overview() -> str:
    """Mutirão's own commands, which Django's help would bury among its thirty."""
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    from mutirao.command import BaseCommand

    lines = ["usage: mutirao COMMAND [options]", ""]
    for name, app in sorted(get_commands().items()):
        if not app.startswith(("django", "rest_framework", "drf_")):
            command = load_command_class(app, name)
            if isinstance(command, BaseCommand) and command.example:
                lines.append(f"  {name:<12}{command.help.partition('. ')[0].rstrip('.')}")
    return "\n".join([*lines, "", "`mutirao COMMAND --help` gives the options and an example."])
