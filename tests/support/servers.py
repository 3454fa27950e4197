"""What the servers that tests start on loopback have in common."""

import os
import socket
import time

import pytest

LOOPBACK = "127.0.0.1"


def free_ports(count):
    sockets = [socket.create_server((LOOPBACK, 0)) for _ in range(count)]
    ports = [held.getsockname()[1] for held in sockets]
    for held in sockets:
        held.close()
    return ports


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)


def unavailable(why):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(why)
