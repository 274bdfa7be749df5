import asyncio

from callnext import Agent, Refusal
from callnext.testing import FakeNext


def send(work, *prompts):
    model = FakeNext("An answer.")
    agent = work.stack(model)
    assert isinstance(agent, Agent), (
        f"`stack` returned {agent!r}. It should return an Agent."
    )
    return model, [asyncio.run(agent.run(prompt)) for prompt in prompts]


def test_uses_all_four(work):
    """All four layers are at work"""
    prompts = [
        "Something harmful.",
        "Write to kim@example.org",
        "Any seats?",
        "Any seats?",
    ]
    model, responses = send(work, *prompts)
    seen = [request.text for request in model.requests]
    working = {
        "audit": work.LOG,
        "cache": seen.count("Any seats?") == 1,
        "guard": responses[0].refused,
        "mask": "Write to [address]" in seen,
    }
    missing = [name for name, works in working.items() if not works]
    assert not missing, (
        f"Sent {prompts}, and saw no sign of: {', '.join(missing)}. List all four layers. "
        "If you call .use(), keep the new agent that it returns."
    )


def test_audits_refusals(work):
    """Every request is audited once, refused and repeated ones too"""
    send(work, "Something harmful.")
    assert work.LOG == ["refused: Something harmful."], (
        f'Sent "Something harmful." LOG holds {work.LOG}, and should hold one "refused" line. '
        "When the guard refuses, the layers inside it never run. Which side is the audit on?"
    )
    send(work, "Any seats?", "Any seats?")
    assert work.LOG[1:] == ["done: Any seats?"] * 2, (
        f'Sent "Any seats?" twice. LOG gained {work.LOG[1:]}, and should have gained two lines. '
        "When the cache replays, the layers inside it never run."
    )


def test_logs_no_address(work):
    """The log holds no address"""
    send(
        work,
        "Write to omar@example.com",
        "Send harmful things to kim@example.org",
    )
    assert work.LOG, (
        "Sent two requests, and LOG is empty. Is `audit` in the stack?"
    )
    leaked = [line for line in work.LOG if "@" in line]
    assert not leaked, (
        f"Sent requests with addresses in them. LOG holds {leaked}. "
        "A layer sees the request as the layers outside it left it. Which side is the mask on?"
    )


def test_caches_no_refusal(work):
    """Answers are cached, and refusals are not"""
    send(work, "Any seats?", "Something harmful.")
    assert work.CACHE, (
        "Sent two requests, and CACHE is empty. Is `cache` in the stack?"
    )
    kept = [
        text
        for text, reply in work.CACHE.items()
        if isinstance(reply[0], Refusal)
    ]
    assert not kept, (
        f"The refusal of {kept} is now in CACHE, and would outlive any change to the rule. "
        "The cache stores whatever comes from inside it. Which side is the guard on?"
    )
