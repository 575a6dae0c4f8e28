"""Checks the zip archives that Word and Excel save, before they are unpacked."""

import io
import zipfile

from riverbank.errors import SourceError
from riverbank.sources.limits import UNPACKED_BYTES, refuse_over


def checked_archive(data: bytes) -> io.BytesIO:
    """Limits the unpacked size. The declared sizes are enough to check, because zipfile never reads past them."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SourceError("it has a password, or is in the format of Office 97: save it again without either")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_over(sum(one.file_size for one in archive.infolist()), UNPACKED_BYTES, "bytes when unpacked")
    return io.BytesIO(data)
