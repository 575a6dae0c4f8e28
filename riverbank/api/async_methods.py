"""Makes a coroutine method of a blocking one."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")


def in_a_thread(method: Callable[_P, _R]) -> Callable[_P, Coroutine[Any, Any, _R]]:
    """It runs in the loop's default executor, whose size thus bounds the number of connections in use."""

    @wraps(method)
    async def run(*arguments: _P.args, **options: _P.kwargs) -> _R:
        return await asyncio.to_thread(method, *arguments, **options)

    run.__name__, run.__qualname__ = f"a{method.__name__}", f"KnowledgeBase.a{method.__name__}"
    run.__doc__ = f"As `{method.__name__}`, for asyncio. If it is cancelled, its thread still finishes the work."
    return run
