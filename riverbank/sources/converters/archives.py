"""The zip files that Word and Excel save."""

import io
import zipfile

from riverbank.errors import SourceError
from riverbank.sources.limits import UNPACKED_BYTES, refuse_over


def checked_archive(data: bytes) -> io.BytesIO:
    """zipfile reads no more of a member than the size that it claims."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SourceError("it has a password, or is in the format of Office 97: save it again without either")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_over(sum(one.file_size for one in archive.infolist()), UNPACKED_BYTES, "bytes when unpacked")
    return io.BytesIO(data)
