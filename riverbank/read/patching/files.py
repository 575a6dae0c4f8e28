"""Carries edits of a source's stored text over to its file's bytes, in their own encoding and line endings."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from riverbank.errors import SourceError
from riverbank.read.patching.edits import Edit, edited
from riverbank.read.patching.refusal import UnpatchableError
from riverbank.sources.content import read_content
from riverbank.sources.decode import codec_of, decode, read_bytes


class EditedFile:
    """A copy in memory. `before` is what the file has, and `after` has the edits."""

    def __init__(self, file: Path, stored: str, encoding: str | None) -> None:
        self._encoding = encoding
        try:
            self.before = self.after = read_bytes(file)
        except SourceError as error:
            raise UnpatchableError(f"the file can't be read: {error}") from None
        with suppress(SourceError):
            if decode(self.before, encoding).text == stored:
                self.codec = codec_of(self.before, encoding)
                return
            if read_content(file, encoding).text == stored:
                raise UnpatchableError("only a part of the file is compiled")
        raise UnpatchableError("the file has changed since it was compiled. Compile it again")

    def edit(self, edits: Iterable[Edit], wanted: str) -> None:
        """`wanted` is the stored text with these edits, as a compile of the patched file must find it."""
        text = self.after.decode(self.codec)
        marks = len(text) - len(text.lstrip("\ufeff"))
        breaks = [found.start() - marks - count for count, found in enumerate(re.finditer("\r\n", text))]

        def offset(stored: int) -> int:
            return marks + stored + bisect_left(breaks, stored)

        moved = [Edit(offset(start), offset(end), words) for start, end, words in edits]
        try:
            data = edited(text, moved).encode(self.codec)
        except UnicodeEncodeError as error:
            letters = error.object[error.start : error.end]
            raise UnpatchableError(f"the file's encoding, {self.codec}, has no “{letters}”") from None
        if text.encode(self.codec) != self.after or decode(data, self._encoding).text != wanted:
            raise UnpatchableError(f"the file would not read the same once it is written in {self.codec}")
        self.after = data
