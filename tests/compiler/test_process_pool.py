import os
import signal
import time
from contextlib import closing
from pathlib import Path

import pytest

from riverbank.compiler.process_pool import ProcessPool
from riverbank.errors import SourceError, StoreError
from riverbank.store.address import Address
from riverbank.store.database import Database

LARGER_THAN_A_SOCKET_HOLDS = 3_000_000


def meet(_: Database, folder: Path, caller: int, in_helper: str, number: int) -> tuple[int, int, bytes]:
    """Returns once both processes have a call in hand."""
    (folder / str(os.getpid())).touch()
    deadline = time.monotonic() + 60
    while len(os.listdir(folder)) < 2 and time.monotonic() < deadline:  # noqa: PTH208
        time.sleep(0.01)
    if os.getpid() != caller and in_helper == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if os.getpid() != caller and in_helper == "raise":
        raise SourceError("it is unreadable")
    return number, os.getpid(), bytes(LARGER_THAN_A_SOCKET_HOLDS)


def test_the_caller_shares_the_calls_and_learns_of_what_goes_wrong_elsewhere(url, tmp_path):
    def run(in_helper: str) -> list[tuple[int, int, bytes]]:
        (folder := tmp_path / in_helper).mkdir()
        return list(pool.map(meet, ((folder, os.getpid(), in_helper, number) for number in range(4)), 0))

    with closing(Database(Address(url))) as database, closing(ProcessPool(database, 2)) as pool:
        numbers, processes, payloads = zip(*run("return"), strict=True)
        assert numbers == (0, 1, 2, 3)
        assert len(set(processes)) == 2 and os.getpid() in processes
        assert set(map(len, payloads)) == {LARGER_THAN_A_SOCKET_HOLDS}
        with pytest.raises(SourceError, match="it is unreadable"):
            run("raise")
        with pytest.raises(StoreError, match="was killed"):
            run("die")
