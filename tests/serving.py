"""A real `riverbank serve`, in a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

HOSTILE = "<img src=x onerror=alert(1)><script>alert(1)</script>"


@contextmanager
def served(url, *flags, **environment):
    """Gives a client for it. The server must stop cleanly on Ctrl-C, and have logged no error."""
    command = [sys.executable, "-m", "riverbank", "serve", "--db", url, "--port", "0", *flags]
    with subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r":(\d+) ", first := server.stderr.readline())
            assert port, first + server.stderr.read()
            limits = httpx.Limits(max_connections=60, max_keepalive_connections=0)
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port[1]}", timeout=120, trust_env=False, limits=limits
            ) as client:
                yield client
        finally:
            server.send_signal(signal.SIGINT)
            logged = server.communicate(timeout=30)[1]
        assert (server.returncode, logged) == (0, "")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def wait_for_port(port):
    for _ in range(200):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise TimeoutError(f"Nothing listens on port {port}.")
