"""Reading a file to censor, so that it can be written back as it came. Free of Django."""

import io
from typing import BinaryIO

from corpus.files.decoding import lines_of, open_text, undecodable
from mutirao.errors import UserError

_MOST_BYTES_PER_CHARACTER = 4


def read(file: BinaryIO, most: int) -> tuple[str, str]:
    """Its text and its encoding."""
    content = file.read(most * _MOST_BYTES_PER_CHARACTER + 1)
    check_length(len(content) // _MOST_BYTES_PER_CHARACTER + bool(file.read(1)), most)
    opened = open_text(io.BytesIO(content), None)
    text = "".join(lines_of(opened))
    if undecodable(text) or "\0" in text:
        raise UserError("This is not a text file in one encoding. Save it as UTF-8 text.")
    check_length(len(text), most)
    return ("\ufeff" + text, "utf-8") if opened.encoding == "utf-8-sig" else (text, opened.encoding)


def check_length(characters: int, most: int) -> None:
    if characters > most:
        raise UserError("The text is over %(most)s characters long. Send it in parts.", most=most)
