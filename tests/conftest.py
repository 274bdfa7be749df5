"""Every test is offline: no model settings, and no socket to anywhere but loopback."""

import ipaddress
import os
import signal
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false")
reached = []


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def refuse_other_hosts(event, args):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if not is_loopback(host):
        reached.append(host)
        raise OSError(f"Tests may reach loopback only, not {host}.")


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="let tests/live call a real model")


def pytest_configure(config):
    # A shell starts a background job with Ctrl-C ignored, and our children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not config.getoption("--live"):
        for name in list(os.environ):
            if name.startswith(("FOUNDRY_", "OPENAI_", "CALLNEXT_")) and "TRACING" not in name:
                del os.environ[name]
        os.environ.update(AF_LIVE="0", PYTHON_DOTENV_DISABLED="1", CALLNEXT_SCRIPTED="1")
        sys.addaudithook(refuse_other_hosts)


@pytest.fixture(autouse=True)
def hosts_reached():
    """Fail the test even if a client library swallowed the error."""
    reached.clear()
    yield reached
    assert not reached, f"This test tried to reach {reached}."
