"""Opens the zip archives that Word, PowerPoint and Excel save."""

import io
import warnings
import zipfile

from lxml import etree

from riverbank.errors import SourceError
from riverbank.sources.limits import UNPACKED_BYTES, refuse_over

_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
# The converters warn of these, which they could not do on seeing only a picture.
_REPORTED = ("{*}chart", "{*}relIds", "{*}OLEObject", "{*}oleObj")


def _checked_archive(data: bytes) -> io.BytesIO:
    """Limits the unpacked size. The declared sizes are enough to check, because zipfile never reads past them."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SourceError("it has a password, or is in the format of Office 97: save it again without either")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_over(sum(one.file_size for one in archive.infolist()), UNPACKED_BYTES, "bytes when unpacked")
    return io.BytesIO(data)


def office_archive(data: bytes) -> io.BytesIO:
    """The checked archive, with each `mc:AlternateContent` replaced by one of its branches."""
    stream = _checked_archive(data)
    with zipfile.ZipFile(stream) as archive:
        names = (name for name in archive.namelist() if name.endswith(".xml"))
        changed = {name: part for name in names if (part := _with_one_branch(archive.read(name)))}
    # The last entry of a name is the one that is read, so appending saves packing the pictures and sheets again.
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(stream, "a") as archive:
        for name, part in changed.items():
            archive.writestr(name, part)
    return stream


def _with_one_branch(part: bytes) -> bytes | None:
    """None if the part can stay as it is. What follows a sheet's cells is never read, and a sheet may be huge."""
    first = part.find(b"AlternateContent")
    if first < 0 or part.find(b"</sheetData>", 0, first) >= 0:
        return None
    root = etree.fromstring(part, etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True))
    for alternatives in reversed(root.findall(f".//{_COMPATIBILITY}AlternateContent")):
        fallbacks, choices = (alternatives.findall(_COMPATIBILITY + name) for name in ("Fallback", "Choice"))
        # A fallback is often only a picture of the choice. A choice with no content is in markup that we don't know.
        branches = [*filter(_has_content, choices), *fallbacks, *choices]
        for child in list(branches[0]) if branches else ():
            alternatives.addprevious(child)
        alternatives.clear()
    etree.strip_elements(root, f"{_COMPATIBILITY}AlternateContent", with_tail=False)
    return etree.tostring(root)


def _has_content(branch: etree._Element) -> bool:
    has_text = any((text.text or "").strip() for text in branch.iter("{*}t"))
    return has_text or next(branch.iter(*_REPORTED), None) is not None
