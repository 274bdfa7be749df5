import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from callnext import Agent, Hooks, ToolCall
from callnext.clock import now, run_on_fake_clock
from callnext.models import ScriptedModel


def test_sleeps_overlap_and_end_in_order():
    async def nap(seconds):
        await asyncio.sleep(seconds)
        return now()

    async def naps():
        return now(), await asyncio.gather(nap(200_000), nap(0.5), nap(3600))

    assert run_on_fake_clock(naps()) == (0, [200_000, 0.5, 3600])


def test_a_timeout_fires_when_it_is_due():
    async def hang():
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(30):
                await asyncio.Event().wait()
        return now()

    assert run_on_fake_clock(hang()) == 30


def test_a_plain_tool_on_its_thread_is_not_timed_out_and_takes_no_time():
    def look():
        time.sleep(0.01)
        return "found"

    async def run():
        agent = Agent(ScriptedModel(ToolCall("c1", "look", {}), "Done."), tools=[look])
        response = await agent.run("Look.")
        return [update.text for update in response.updates if hasattr(update, "status")], now()

    assert run_on_fake_clock(run()) == (["found"], 0)


def test_a_thread_that_hangs_still_meets_its_limit():
    release = threading.Event()

    async def run():
        threading.Thread(target=release.wait).start()
        await asyncio.sleep(0.01)
        return now()

    try:
        assert run_on_fake_clock(run()) == 0.01
    finally:
        release.set()


def test_a_wait_on_a_socket_is_real():
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    threading.Timer(0.02, theirs.send, [b"hello"]).start()  # older than the loop, so not waited for

    async def read():
        async with asyncio.timeout(30):
            return await asyncio.get_running_loop().sock_recv(ours, 5)

    with ours, theirs:
        assert run_on_fake_clock(read()) == b"hello"


@pytest.mark.parametrize("pool", [None, ThreadPoolExecutor(1)])
def test_the_idle_threads_of_a_pool_do_not_hold_up_the_clock(pool):
    async def run():
        async with asyncio.timeout(30):
            await asyncio.get_running_loop().run_in_executor(pool, time.sleep, 0.01)
        await asyncio.sleep(100_000)
        return now()

    assert run_on_fake_clock(run()) == 100_000


def test_a_hook_that_swallows_its_cancellation_fails_as_on_the_real_clock():
    async def stubborn(ctx):
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(100)

    agent = Hooks(before_model_call=[stubborn], timeout=5).attach(Agent(ScriptedModel()))
    with pytest.raises(TimeoutError, match="limit of 5 s"):
        run_on_fake_clock(agent.run("Hi"))
