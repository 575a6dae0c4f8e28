import socket

import pytest


@pytest.fixture(autouse=True)
def no_library_phones_home(monkeypatch):
    """An attempt is stopped, and fails the test even if the library swallows the error."""
    attempts, resolve = [], socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            attempts.append(host)
            raise OSError(f"A test tried to reach {host}.")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    yield
    assert not attempts


@pytest.fixture
def anyio_backend():
    return "asyncio"
