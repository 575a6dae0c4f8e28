"""Defers importing a module until it is used, so that a command starts with only the code that it runs."""

from importlib import import_module
from typing import Any


class LazyModule:
    """Stands for a module. Unlike importlib's LazyLoader before Python 3.12.3, it is safe to use from many threads."""

    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self.__name), attribute)


def lazy_modules(package: str, *names: str) -> list[LazyModule]:
    """The deferred form of `from package import names`, which goes beside it under `if TYPE_CHECKING`."""
    return [LazyModule(f"{package}.{name}") for name in names]
