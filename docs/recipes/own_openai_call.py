"""Layers round your own call of the openai package."""

from callnext import Agent, Stopped, Text
from callnext.middleware import block_words, fallback, redact_output, retry


def model_of(client, name):
    client = client.with_options(max_retries=0)  # or its retries multiply those of `retry`

    async def my_call(request):
        messages = [{"role": each.role, "content": each.text} for each in request.messages]
        stream = await client.chat.completions.create(model=name, messages=messages, stream=True)
        async with stream:  # so that the connection closes when a layer stops reading
            async for chunk in stream:
                for choice in chunk.choices:
                    if choice.delta.content:
                        yield Text(choice.delta.content)
                    if choice.finish_reason not in (None, "stop"):
                        yield Stopped(f"the reply was cut off: {choice.finish_reason}")

    return my_call


def build_agent(client, name, backup_name):
    return Agent(
        model_of(client, name),
        middleware=[block_words(["password"]), redact_output()],
        model_middleware=[fallback(model_of(client, backup_name)), retry()],
    )
