"""Many runs at once, and how long one large input holds the others up."""

import asyncio
import time
from pathlib import Path

from timing import duration, row

from callnext import Agent, Session, Text
from callnext.middleware import block_words, compact, redact_input, redact_output, truncate

PROSE = (Path(__file__).parents[2] / "docs/runtime.md").read_text("utf-8")
SIZE = 1_000_000
TEXTS = {
    "prose": PROSE,
    "addresses": "kim@example.org, ",
    "digits": "4111 1111 ",
    "one letter": "a",
    "accents": "é\u0301\u200b ",
}


async def echo(request):
    await asyncio.sleep(0)
    yield Text(request.text)


async def overlapping(runs, session):
    agent = Agent(echo, middleware=[block_words(["password"]), redact_output()])
    start = time.perf_counter()
    await asyncio.gather(*(agent.run(f"Where is bag {n}?", session=session) for n in range(runs)))
    return time.perf_counter() - start


async def longest_hold_up(agent, text):
    run, longest = asyncio.create_task(agent.run(text)), 0.0
    while not run.done():
        start = time.process_time()
        await asyncio.sleep(0)
        longest = max(longest, time.process_time() - start)
    await run
    return longest


async def main():
    print("Runs at once, through two guards")
    await overlapping(10, None)
    for name, session in {"a session each": lambda: None, "one session": Session}.items():
        for runs in (1_000, 10_000):
            row(f"{runs:,} runs, {name}", duration(await overlapping(runs, session())))
    print("The longest that 1 MB holds up other runs")
    agents = {
        "block_words": Agent(echo, middleware=[block_words(["password", "bank account"])]),
        "redact_input": Agent(echo, model_middleware=[redact_input()]),
        "redact_output": Agent(echo, middleware=[redact_output()]),
        "truncate and compact": Agent(
            echo, middleware=[truncate(500)], model_middleware=[compact(2000)]
        ),
    }
    for name, agent in agents.items():
        await agent.run(PROSE)
        times = {
            kind: await longest_hold_up(agent, text * (SIZE // len(text.encode())))
            for kind, text in TEXTS.items()
        }
        worst = max(times, key=times.get)
        row(f"{name}, on {worst}", duration(times[worst]), "target 100 ms", times[worst] <= 0.1)


if __name__ == "__main__":
    asyncio.run(main())
