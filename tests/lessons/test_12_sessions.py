from callnext import Agent, Session, Text
from callnext.testing import FakeNext


async def second_turn(agent, first):
    session = Session()
    await agent.run(first, session=session)
    return await agent.run("Bags?", session=session)


def last_sent(fake):
    return [message.text for message in fake.requests[-1].messages]


async def test_a_refused_message_is_not_sent_later(demo):
    fake = FakeNext()
    await second_turn(demo.build_agent(fake), "My password is hunter2.")
    assert (fake.calls, last_sent(fake)) == (1, ["Bags?"])


async def test_only_redact_input_cleans_the_history(demo):
    fake = FakeNext()
    await second_turn(Agent(fake, middleware=[demo.redact_turn]), "kim@example.org")
    assert last_sent(fake) == ["kim@example.org", "OK", "Bags?"]
    await second_turn(demo.build_agent(fake), "kim@example.org")
    assert last_sent(fake) == ["[EMAIL]", "OK", "Bags?"]


async def test_only_a_guard_on_the_history_gets_stuck(demo):
    fake = FakeNext("Reset your password.")
    assert (await second_turn(Agent(fake, middleware=[demo.scan_history]), "Help")).refused
    assert not (await second_turn(demo.build_agent(fake), "Help")).refused


async def test_redact_history_cleans_what_is_sent_and_not_what_is_kept(demo):
    fake, session = FakeNext("Noted, kim@example.org."), Session()
    agent = Agent(fake, middleware=[demo.redact_history])
    for prompt in ("kim@example.org", "Bags?"):
        await agent.run(prompt, session=session)
    assert last_sent(fake) == ["[EMAIL]", "Noted, [EMAIL].", "Bags?"]
    assert session.messages[0].text == "kim@example.org"


async def test_the_model_reads_a_layer_s_addition_on_the_turn_after():
    async def sign(request, call_next):
        async for update in call_next(request):
            yield update
        yield Text(" Fly with us!")

    fake = FakeNext()
    await second_turn(Agent(fake, middleware=[sign]), "Hi")
    assert last_sent(fake) == ["Hi", "OK Fly with us!", "Bags?"]
