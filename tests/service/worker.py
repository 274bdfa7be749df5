"""One worker of the real service, with gates at which a test can hold a tool call.

A call stops at a gate while the file `hold-PLACE-CUSTOMER` exists, and makes `at-PLACE-CUSTOMER`.
Each attempt to pay is a line of `payments`, so the idempotency key cannot hide a second one.
"""

import asyncio
import os
import signal
import socket
import sys
from dataclasses import replace
from pathlib import Path

import desk_agent
import desk_api
import uvicorn
from desk_store import Store

from callnext.models import ScriptedModel
from callnext_tutor.helpdesk import help_desk

for number in range(1000):  # the customer c7 has the booking BK-000007
    desk_agent.OWNERS[f"BK-{number:06}"], desk_agent.PRICES[f"BK-{number:06}"] = f"c{number}", 100


async def gate(place, request):
    name = f"{place}-{request.session.state['customer']}"
    if (hold := Path(f"hold-{name}")).exists():
        Path(f"at-{name}").touch()
    while hold.exists():
        await asyncio.sleep(0.1)


async def gates(request, call_next):
    await gate("before", request)
    result = await call_next(request)
    await gate("after", request)
    return result


async def model(request):
    if request.text == "Fail.":
        raise RuntimeError("postgres://desk:hunter2@db")
    await gate("model", request)
    async for update in ScriptedModel(help_desk)(request):
        yield update
        await asyncio.sleep(0)


class WatchedStore(Store):
    def pay(self, code, amount):
        if Path(f"die-{code}").exists():
            self.db.execute("INSERT INTO refunds VALUES (?, ?)", (code, amount))  # not committed
            os.kill(os.getpid(), signal.SIGKILL)
        with Path("payments").open("a") as file:
            print(code, file=file)
        return super().pay(code, amount)


def desk(*arguments):
    agent = desk_agent.desk(*arguments)
    return replace(agent, tool_middleware=[*agent.tool_middleware, gates])


if __name__ == "__main__":
    desk_api.Store, desk_api.desk = WatchedStore, desk
    config = uvicorn.Config(desk_api.create_app(model), log_level="warning")
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
