"""Opens each interface to a store, as a function that makes one call and raises if that fails."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import riverbank
from benchmarks.speed.processes import Release

Interface = Callable[[Any], object]


@contextmanager
def command_line(release: Release, store: Path) -> Iterator[Interface]:
    """A call is a command's arguments. `check` exits with 1 for a claim that is contradicted."""
    yield lambda words: release.riverbank(store, *words, statuses=(0, 1) if words[0] == "check" else (0,))


@contextmanager
def python(_: Release, store: Path) -> Iterator[Interface]:
    """A call is a function of the KnowledgeBase."""
    with riverbank.connect(store) as kb:
        yield lambda function: function(kb)


@contextmanager
def http(release: Release, store: Path) -> Iterator[Interface]:
    """A call is a method, a path, and the query's parameters or the body."""
    command = [sys.executable, "-m", "riverbank", "--db", store, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=release.environment, cwd=release.work) as ran:
        try:
            said = ran.stderr.readline()
            if not (address := re.search(r"http://\S+", said)):
                raise SystemExit(f"The server did not start: {said}")
            with httpx.Client(base_url=address[0], timeout=None, trust_env=False) as client:

                def request(call: tuple[str, str, dict]) -> object:
                    method, path, values = call
                    sent = {"json" if method == "POST" else "params": values}
                    return client.request(method, path, **sent).raise_for_status()

                yield request
        finally:
            ran.terminate()


@contextmanager
def mcp(release: Release, store: Path) -> Iterator[Interface]:
    """A call is a tool's name and its arguments."""
    arguments = ["-m", "riverbank", "--db", str(store), "mcp", "--review-as", "benchmark"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=release.environment, cwd=release.work)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call_tool(call: tuple[str, dict]) -> object:
            if (result := portal.call(client.call_tool, *call)).is_error:
                raise RuntimeError(f"The tool {call[0]} failed: {result.content}")
            return result

        yield call_tool


INTERFACES = {"cli": command_line, "python": python, "http": http, "mcp": mcp}
