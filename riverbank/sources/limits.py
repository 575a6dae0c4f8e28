"""Sets the size limits for one file. A file over a limit is refused before the costly work starts."""

from riverbank.errors import SourceError

FILE_BYTES = 256_000_000
CHARACTERS = 64_000_000
UNPACKED_BYTES = 512_000_000
# Of a zip archive. PostgreSQL indexes no path that is much longer.
MEMBERS, MEMBER_NAME_BYTES = 100_000, 2_000
NESTING = 100
# docutils takes time that grows with the square of a paragraph's length.
PARAGRAPH = 50_000
COLUMNS, CELLS = 2_000, 20_000_000


def refuse_over(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise SourceError(f"it has more than {limit:,} {what}: split it, or leave it out with --exclude")
