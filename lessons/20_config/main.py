"""Lesson 20: hooks from a config file, and what to do when one is slow."""

import asyncio
from contextlib import chdir
from pathlib import Path
from typing import Any

from callnext import Agent, Hooks, Next, load_hooks
from callnext.config import ConfigError
from callnext.hooks import Context, Hook
from callnext.models import ScriptedModel
from callnext_tutor.demo import demo_model, heading, say, show
from callnext_tutor.helpdesk import INSTRUCTIONS, HelpDesk, help_desk

HERE = Path(__file__).parent


def build_agent(model: Next) -> Agent:
    agent = Agent(model, instructions=INSTRUCTIONS, tools=HelpDesk().tools)
    return load_hooks(HERE / "hooks.yaml").attach(agent)


def forgiving(guard: Any) -> Hook:
    async def skip_if_slow(ctx: Context) -> None:
        try:
            async with asyncio.timeout(0.05):
                await guard(ctx)
        except TimeoutError:
            return

    return skip_if_slow


async def main() -> None:
    prompt = "Please refund BK-104233."

    heading("A file and an inline expression, in list order")
    await show(build_agent(demo_model(__file__)), prompt)

    heading("A misspelt name")
    try:
        with chdir(HERE):
            load_hooks("typo.yaml")
    except ConfigError as error:
        say(f"ConfigError: {error}")

    # Always scripted from here on, so that the refund is sure to be asked for.
    model, tools = ScriptedModel(help_desk), HelpDesk().tools
    slow = load_hooks(HERE / "slow.yaml")

    heading("A slow guard that is skipped")
    skipping = forgiving(slow.before_tool_execution[0])
    hooks = Hooks(before_tool_execution=[skipping])
    await show(hooks.attach(Agent(model, tools=tools)), prompt)

    heading("The same guard, with tool_timeout=0.05")
    agent = Agent(model, tools=tools, tool_timeout=0.05)
    await show(slow.attach(agent), prompt)


if __name__ == "__main__":
    asyncio.run(main())
