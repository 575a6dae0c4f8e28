"""A cache of limited size, for values that are cheap to make again."""

from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_MOST_ENTRIES = 256


class BoundedCache(dict[_Key, _Value]):
    """It empties itself when it is full, which needs no lock. So read it with `get`, as a key may go at any time."""

    def keep(self, key: _Key, value: _Value) -> _Value:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        self[key] = value
        return value
