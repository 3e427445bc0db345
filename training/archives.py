"""A run's model as one zip in the site's storage, which is also what an admin downloads."""

import tempfile
import zipfile
from pathlib import Path
from typing import Any

from django.core.files import File

from training.model import Model
from training.models import Run
from training.reports.card import card


def store(run: Run, model: Model, result: dict[str, Any]) -> None:
    """Put the archive in storage. The caller saves the row."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as file:
        folder = Path(scratch)
        model.save(folder)
        (folder / "README.md").write_text(card(result), "utf-8")
        with zipfile.ZipFile(file, "w") as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
        run.archive.save(f"{run.pk}.zip", File(file), save=False)


def load(run: Run) -> Model:
    with tempfile.TemporaryDirectory() as scratch:
        with run.archive.open("rb") as file, zipfile.ZipFile(file) as archive:
            archive.extractall(scratch)
        return Model.load(Path(scratch))
