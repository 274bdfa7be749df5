import asyncio
from contextlib import aclosing

from callnext import Agent, Session
from callnext.clock import run_on_fake_clock
from callnext.testing import FakeNext


def test_every_message(work):
    """On turn two, the model gets the whole conversation and no address"""
    model, session = FakeNext("I will write to kim@example.org."), Session()
    agent = Agent(model, middleware=[work.redactor])
    for prompt in ("I am kim@example.org.", "Copy in omar@example.com."):
        asyncio.run(agent.run(prompt, session=session))
    sent = [message.text for message in model.requests[-1].messages]
    assert "@" not in "".join(sent), (
        f'On turn two Kim wrote "{prompt}", and the model was sent {sent}. '
        "Call `clean` on every message, whoever wrote it."
    )
    wanted = ["I am [EMAIL].", "I will write to [EMAIL].", "Copy in [EMAIL]."]
    assert sent == wanted, (
        f"On turn two the model was sent {sent}, and should get {wanted}. "
        "It needs every message, in order, to follow the conversation."
    )


def test_whose_state(work):
    """Each conversation is welcomed once"""
    agent, kim = Agent(FakeNext("Yes."), middleware=[work.welcome]), Session()

    def reply(prompt, session):
        return asyncio.run(agent.run(prompt, session=session)).text

    got = [reply("Any seats?", kim), reply("Any hotels?", kim)]
    assert got == ["Welcome! Yes.", "Yes."], (
        f"Kim sent two messages in one session, and got {got}. Only the first should be welcomed. "
        "The dict must last from one turn to the one after it."
    )
    assert reply("I am Omar.", Session()) == "Welcome! Yes.", (
        'Kim was welcomed. Then Omar sent "I am Omar." in a new session, and was not. '
        "A global is shared by every customer."
    )


def test_one_voucher__overlap(work):
    """Two messages at once get one voucher"""
    agent, session = Agent(FakeNext(), middleware=[work.voucher]), Session()

    async def twice():
        runs = [agent.run("I was late.", session=session) for _ in range(2)]
        return [each.text for each in await asyncio.gather(*runs)]

    got = run_on_fake_clock(twice())
    assert got.count("Here is $20.") == 1, (
        f"Sent two messages at once in one session, and got {got}. Exactly one should get $20. "
        "Is there an `await` or a `yield` between the read and the write?"
    )


def test_one_voucher__leaves(work):
    """A customer who leaves with her voucher gets no second one"""
    agent, session = Agent(FakeNext(), middleware=[work.voucher]), Session()

    async def leave_and_return():
        stream = agent.stream("I was late.", session=session)
        async with aclosing(stream):
            await anext(stream, None)
        return await agent.run("Another, please.", session=session)

    assert run_on_fake_clock(leave_and_return()).refused, (
        'Kim left as soon as she had her voucher. Then she sent "Another, please." and got one more. '
        "The line after the `yield` never ran, so write to the state before it."
    )
