"""A walk has its usual language. WALK_LOCALE=en-GB or pt-BR takes every walk through that one."""

import os

from tests.browsing import in_portuguese


def speaking(usual):
    """The browser's locale, and what its pages show for an English message."""
    locale = os.environ.get("WALK_LOCALE", usual)

    def shown(english, portuguese=None):
        return (portuguese or in_portuguese(english)) if locale == "pt-BR" else english

    return locale, shown
