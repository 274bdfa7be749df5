"""One loopback server and one event loop serve every test. Each test scripts the model anew."""

import asyncio
from functools import partial
from types import SimpleNamespace

import pytest
from loopback import serve

from adapters.desks import ASYNC_WAYS, WAYS, ran
from adapters.provider import Provider
from callnext.models import ScriptedModel


@pytest.fixture(scope="package")
def served():
    holder = SimpleNamespace()
    with serve(lambda request: holder.model(request)) as loopback:
        holder.url, holder.bodies = loopback.url, loopback.bodies
        holder.script = lambda *replies: setattr(holder, "model", ScriptedModel(*replies))
        holder.last = lambda: [(m.role, m.text) for m in holder.model.last_request.messages[1:]]
        yield holder


@pytest.fixture
def server(served):
    """`script(*replies)` sets the model. `last()` is its last request, less the instructions."""
    served.bodies.clear()
    served.script("It is raining in Oslo.")
    return served


@pytest.fixture(scope="package")
def wait():
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        yield lambda work: runner.run(asyncio.wait_for(work, 20))


@pytest.fixture(scope="package")
def running_provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def provider(running_provider):
    running_provider.calls = 0
    return running_provider


def desks(ways, served_by="server"):
    @pytest.fixture(params=ways)
    def fixture(request, wait):
        ran.clear()
        url, way = request.getfixturevalue(served_by).url, request.param.partition("-")[2]
        return partial(WAYS[request.param], url, way, wait)

    return fixture


STREAMED_WAYS = [way for way in WAYS if "stream" in way]
desk = desks(list(WAYS))
foreign_desk = desks([way for way in WAYS if "callnext" not in way])
streamed_desk = desks(STREAMED_WAYS)
async_desk = desks(["callnext-stream", *ASYNC_WAYS])
provider_desk = desks(list(WAYS), "provider")
streamed_provider_desk = desks(STREAMED_WAYS, "provider")
