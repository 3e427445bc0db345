"""Reports, built once as a Document and written as HTML, Markdown or LaTeX. Free of Django."""

from pathlib import Path

from training.reports import html, plain
from training.reports.document import Document

# By file extension: the writer and the media type.
FORMATS = {
    "html": (html.standalone, "text/html"),
    "md": (plain.markdown, "text/markdown"),
    "tex": (plain.latex, "application/x-tex"),
}


def write(document: Document, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for extension, (writer, _) in FORMATS.items():
        (folder / f"report.{extension}").write_text(writer(document), "utf-8")
