"""Repeats a cell that spans columns in each of them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from riverbank.sources.headers import stacked_header
from riverbank.sources.limits import CHARACTERS, refuse_over

# None stands where the cell on the left goes on.
SpannedRow = Sequence[str | None]


def spread(rows: Sequence[SpannedRow]) -> Iterator[SpannedRow]:
    """A title, a section's name and the upper row of a stacked header are no values, and stay in one cell.

    A column in which no cell starts only lays out the others, and stays empty. None is left only in a row
    under the header that is one cell from end to end.
    """
    columns = {at for row in rows for at, cell in enumerate(row) if cell is not None}
    is_at_the_top, size, header = True, 0, range(0)
    for row, below in pairwise((*rows, ())):
        cells = _blanks(row)
        filled = [at for at, cell in enumerate(cells) if cell.strip()]
        if not is_at_the_top and len(filled) == 1 and _covers(row, filled[0], header):
            yield row
            continue
        if len(filled) < 2:
            is_at_the_top |= not row  # in a sheet, another table may follow an empty row
        elif not (is_at_the_top and _is_above_the_header(row, below, filled[0])):
            header = range(filled[0], len(row)) if is_at_the_top else header
            is_at_the_top, value = False, ""
            for at, cell in enumerate(row):
                value = value if cell is None else cell.replace("\f", "")
                if cell is None and at in columns:
                    cells[at] = value
                    refuse_over(size := size + len(value), CHARACTERS, "characters")
        yield cells


def _covers(row: SpannedRow, first: int, columns: range) -> bool:
    return first <= columns.start and len(row) >= columns.stop and set(row[first + 1 :]) == {None}


def _blanks(row: SpannedRow) -> list[str]:
    return [cell or "" for cell in row]


def _is_above_the_header(row: SpannedRow, below: SpannedRow, first: int) -> bool:
    """Whether the row has titles, which span from its `first` cell on, or is the upper part of a header."""
    upper, lower = ([cell.strip() for cell in _blanks(cells)] for cells in (row, below))
    is_of_titles = None in row[first + 1 : first + 2] and len(set(lower) - {""}) > len(set(upper) - {""})
    return is_of_titles or (bool(lower) and stacked_header([upper, lower])[1] > 1)
