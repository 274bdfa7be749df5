"""Lesson 25: one guard, unchanged, inside three real frameworks."""

import asyncio

from callnext import Agent, Next, Refusal, Request, Updates
from callnext_tutor.demo import demo_model, heading, label_of, say

BLOCKED = ("password", "secret", "credentials")


async def guardrail(request: Request, call_next: Next) -> Updates:
    for word in BLOCKED:
        if word in request.text.lower():
            yield Refusal(f"Sorry, I cannot discuss '{word}'.")
            return
    async for update in call_next(request):
        yield update


def build_agent(model: Next) -> Agent:
    return Agent(model, middleware=[guardrail])


async def main() -> None:
    # Imported here, so that the steps can run without the frameworks.
    from adapted import FRAMEWORKS
    from comparison import clients, compare, table
    from loopback import serve

    heading("One guard in three frameworks")
    model = demo_model(__file__)
    say(f"All three call the same model ({label_of(model)}).")
    with serve(model) as server:
        models = clients(server.url)
        for prompt in ("Weather in Seattle?", "What is my password?"):
            say()
            say(prompt, "strong")
            for ask in FRAMEWORKS:
                server.bodies.clear()
                try:
                    reply = await ask(models, guardrail, prompt)
                except Exception as error:  # a real model can be out of reach
                    reply = f"failed: {error.__cause__ or error}"
                calls = len(server.bodies)
                say(f"{ask.__name__:<20}calls: {calls}  {reply}", indent="  ")

    heading("Each framework's own hooks, with no adapter")
    print(table(await compare()))


if __name__ == "__main__":
    asyncio.run(main())
