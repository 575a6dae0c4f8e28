"""Binds a method's signature to the SQL of the same name. tests/store/test_queries.py checks that the two agree."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, wraps
from operator import itemgetter
from typing import Any, NewType, TypeVar, cast, get_args, get_origin

from riverbank.resources import SQL

Ids = Collection[int]
IntArray = NewType("IntArray", str)
Json = dict[str, Any]
_Method = TypeVar("_Method", bound=Callable[..., Any])


class Queries:
    """The base class for a group of queries. `run` takes the SQL and its parameters, and returns the rows."""

    def __init__(self, run: Callable[[bytes, Mapping[str, object]], list[tuple[Any, ...]]]) -> None:
        self.run = run


def query(method: _Method) -> _Method:
    """Turns a method stub into a call to the SQL query of the same name.

    The return annotation is None, a row, or a list of rows. A row is one column's type, or a tuple. A positional
    argument is a batch of rows, whose columns the SQL unnests as c0, c1 and so on.
    """
    file, returned = method.__module__.rpartition(".")[2], method.__annotations__["return"]
    is_list = getattr(returned, "__origin__", None) is list
    make = _row_maker(get_args(returned)[0] if is_list else returned)

    @wraps(method)
    def run(self: Queries, batch: Collection[Iterable[object]] | None = None, /, **parameters: object) -> object:
        rows = []
        if batch is None or batch:
            parameters |= {f"c{at}": column for at, column in enumerate(zip(*batch or (), strict=True))}
            rows = self.run(named_queries(file)[method.__name__], {key: _sent(one) for key, one in parameters.items()})
        return None if returned is None else list(map(make, rows)) if is_list else make(rows[0])

    return cast(_Method, run)


@cache
def named_queries(file: str) -> dict[str, bytes]:
    """Reads a file's queries by name. Each starts with a line `-- name --`."""
    parts = re.split(r"(?m)^-- (\w+) --\n", (SQL / "queries" / f"{file}.sql").read_text(encoding="utf-8"))
    return {name: text.encode() for name, text in zip(parts[1::2], parts[2::2], strict=True)}


def int_array(numbers: Iterable[int]) -> IntArray:
    """Formats an array literal, which is many times faster to send than a list."""
    return IntArray(f"{{{','.join(map(str, numbers))}}}")


def _row_maker(kind: Any) -> Callable[[tuple[Any, ...]], object]:
    return tuple if get_origin(kind) is tuple else getattr(kind, "_make", itemgetter(0))


def _sent(value: object) -> object:
    """Converts a collection to an array parameter. A dict is sent as its keys."""
    if isinstance(value, str | bytes) or not isinstance(value, Collection):
        return value
    return int_array(value) if set(map(type, value)) <= {int} else list(value)
