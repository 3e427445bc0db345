"""Limits on compressed files, which can unpack to far more than any memory."""

import os
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from mutirao.errors import UserError

# Comments pack about tenfold.
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 20 * 1024**2


def too_packed() -> UserError:
    return UserError("The file unpacks to far more than comments would need.")


def room_for(file: BinaryIO) -> int:
    """How many bytes this file may unpack to."""
    return max(file.seek(0, os.SEEK_END) * MAX_EXPANSION, ALWAYS_ALLOWED_BYTES)


def open_zip(file: BinaryIO) -> ZipFile:
    """Raises BadZipFile for one that is damaged. A member never yields more than it declares."""
    room = room_for(file)
    try:
        archive = ZipFile(file)
    except (RuntimeError, ValueError, OSError) as error:
        raise BadZipFile from error
    members = archive.infolist()
    # Python unpacks the other methods without a bound, whatever size is declared.
    if any(m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or m.flag_bits & 1 for m in members):
        raise BadZipFile
    if sum(member.file_size for member in members) > room:
        raise too_packed()
    return archive
