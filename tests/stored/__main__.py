"""`python -m tests.stored`: keep a sample of each format, as this version writes it.

Run it just before each release. Samples of released versions are never changed or removed.
"""

import shutil
import tempfile
import tomllib
from pathlib import Path

from tests.installations import ROOT, Installation
from tests.training import made_up

version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
folder = Path(__file__).parent / version
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir()

with tempfile.TemporaryDirectory() as scratch:
    mutirao = Installation(scratch)
    mutirao.env["MUTIRAO_SECRET_KEY"] = "the key of a sample, which protects nothing"
    with (mutirao.home / "votes.csv").open("w") as file:
        file.write("text,volunteer,label\n")
        for row in made_up.comments(60).rows:
            label = "clean" if row.label == "clean" else "abusive"
            file.writelines(f"{row.text},{name},{label}\n" for name in "abc")
    mutirao.run("campaign", "create", "amostra", "--public")
    mutirao.run("campaign", "import", "amostra", "votes.csv")
    mutirao.run("release", "create", "amostra", "--out", "release")
    mutirao.run("train", "linear", "--data", "release", "--out", "model")
    mutirao.run("backup", folder / "backup.zip")
    (archive,) = mutirao.home.glob("files/releases/*/*.zip")
    shutil.copy(archive, folder / "release.zip")
    for report in (mutirao.home / "model").iterdir():
        if report.stem in ("report", "result", "answers", "README"):  # they name this machine
            report.unlink()
    shutil.make_archive(folder / "model", "zip", mutirao.home / "model")
print(f"Wrote {folder}")
