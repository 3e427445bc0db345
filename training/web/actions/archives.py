"""A run's model as one zip in the site's storage, which is also what an admin downloads. Light."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.files import File

from training.web.models import Run

if TYPE_CHECKING:
    from training.model import Model

_FULL_WEIGHTS = "encoder/model.safetensors"  # for training and other tools; most of the archive


def store(run: Run, model: "Model", result: dict[str, Any]) -> None:
    """Put the archive in storage. The caller saves the row."""
    from training.reports.card import card

    with tempfile.TemporaryDirectory() as scratch:
        model.save(Path(scratch))
        (Path(scratch) / "README.md").write_text(card(result), "utf-8")
        _pack(run, Path(scratch), ["*"])


def adopt(folder: Path) -> Run:
    """Register a folder that `mutirao train` wrote, as if a worker had made it."""
    from training import folders
    from training.model import Model

    model, result = Model.load(folder), folders.read(folder, folders.RESULT)
    run = Run(kind=model.kind, upload_name=folder.resolve().name[-200:], seed=model.classifier.seed)
    # No erasure could find the texts of its worst errors, so they stay out of the database.
    run.result, run.answers = result | {"worst": []}, folders.read(folder, folders.ANSWERS)
    run.save()
    own = ["model.json", "README.md", "*.safetensors", *folders.SUBFOLDERS]
    try:
        _pack(run, folder, own)
    except BaseException:
        run.delete()
        raise
    run.macro_f1 = result["macro_f1"]
    run.save()
    return run


def _pack(run: Run, folder: Path, patterns: list[str]) -> None:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for top in sorted(path for pattern in patterns for path in folder.glob(pattern)):
                for path in [top, *sorted(top.rglob("*"))]:
                    archive.write(path, path.relative_to(folder))
        run.archive.save(f"{run.pk}.zip", File(file), save=False)


@contextmanager
def unpacked(run: Run, *, to_train: bool = False) -> Iterator[Path]:
    """A folder with all that the model needs to answer, or to be trained further."""
    with tempfile.TemporaryDirectory() as scratch:
        with run.archive.open("rb") as file, zipfile.ZipFile(file) as archive:
            needed = [name for name in archive.namelist() if not name.endswith(_FULL_WEIGHTS)]
            archive.extractall(scratch, None if to_train else needed)
        yield Path(scratch)


def load(run: Run, *, light: bool = False) -> "Model":
    from training.model import Model

    with unpacked(run) as folder:
        return Model.load(folder, light=light)
