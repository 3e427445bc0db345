"""The folder that holds an installation's own files. Free of Django."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def home() -> Path:
    folder = Path(os.environ.get("MUTIRAO_HOME") or "~/.mutirao").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def setup_lock() -> FileLock:
    """Held while setting up, since two first commands may start at once."""
    return FileLock(home() / "setup.lock")


def secret_key() -> str:
    if shared := os.environ.get("MUTIRAO_SECRET_KEY"):
        return shared
    path = home() / "secret-key"
    if not path.exists():
        with setup_lock():
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


def remember_address(url: str) -> None:
    (home() / "address").write_text(url)


def site_url() -> str:
    """Where people reach the site, for links that are printed outside a request."""
    if configured := os.environ.get("MUTIRAO_URL"):
        return configured.rstrip("/")
    last_served = home() / "address"
    return last_served.read_text() if last_served.exists() else "http://127.0.0.1:8000"
