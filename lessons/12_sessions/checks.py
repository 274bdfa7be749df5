import asyncio
from contextlib import aclosing

from callnext import Agent, Refusal, Session, Text, Usage
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules

NAMES = {
    "Please keep it polite.": "WARNING",
    "This conversation is closed.": "CLOSED",
}
RUDE = ["You idiot.", "This is USELESS.", "Useless idiots, all of you."]
POLITE = "Is my flight on time?"


def outcome(response):
    if not response.refused:
        return "answered"
    return NAMES.get(response.text, response.text)


def agent_of(work, model=None):
    return Agent(model or FakeNext("Yes."), middleware=[work.strikes])


async def talk(agent, session, *prompts):
    return [
        outcome(await agent.run(prompt, session=session)) for prompt in prompts
    ]


def test_warns(work):
    """An abusive message gets the warning, and a polite one its reply"""
    for prompt in RUDE[:2]:
        fake = FakeNext()
        got = outcome(run_layer(work.strikes, prompt, fake))
        assert (got, fake.calls) == ("WARNING", 0), (
            f'Sent "{prompt}". The outcome was "{got}", and the model was called {fake.calls} times. '
            "If `await is_abusive(request.text)`, yield Refusal(WARNING) and return."
        )
    reply = (Text("It "), Text("is."), Usage(6, 2))
    got = run_layer(work.strikes, POLITE, FakeNext(*reply)).updates
    assert got == reply, (
        f'Sent "{POLITE}". The model would give {list(reply)}, and your guard gave {list(got)}. '
        + (
            "Did you `await` is_abusive?"
            if got and isinstance(got[0], Refusal)
            else "Pass on every update."
        )
    )


def test_closes_after_three(work):
    """After the third strike, every message is refused"""
    prompts = [RUDE[0], POLITE, RUDE[1], POLITE, RUDE[2], POLITE, RUDE[0]]
    want = ["WARNING", "answered"] * 2 + ["WARNING", "CLOSED", "CLOSED"]
    model = FakeNext("Yes.")
    got = asyncio.run(talk(agent_of(work, model), Session(), *prompts))
    assert got[:5] != [*want[:4], "CLOSED"], (
        "The third abusive message got CLOSED. It is the third strike, and still gets WARNING. "
        "Compare the count with LIMIT before you add to it."
    )
    assert got[:6] != [*want[:5], "answered"], (
        "After three warnings, a polite message was answered. It should get CLOSED. Is the count in "
        "request.session.state, so that it outlasts the run? Do you close as soon as it equals LIMIT?"
    )
    assert got == want, (
        f"Sent {prompts} in one session. The outcomes were {got}, and should be {want}. "
        "The count must outlast the run, and a refused turn is not in the history. "
        "Keep it in request.session.state, and change it only for a strike."
    )
    assert model.calls == 2, (
        f"Two of seven messages were answered, but the model was called {model.calls} times. "
        "Is there a `return` after each refusal?"
    )


def test_judges_this_turn(work):
    """Only the new turn is judged"""
    agent = agent_of(work, FakeNext("A torn ticket is useless."))
    got = asyncio.run(talk(agent, Session(), "My ticket is torn.", POLITE))
    assert got == ["answered"] * 2, (
        f'The model had said "A torn ticket is useless." Then the customer sent "{POLITE}" and got '
        f"{got[1]}. She should be answered. `request.messages` is the whole conversation, with the "
        "model's words in it. Judge `request.text`, which is the new turn."
    )
    rules.reads_this_turn(work.strikes, RUDE[0], POLITE)


def test_strikes_belong_to_the_session(work):
    """Strikes stay with the session that earned them"""

    async def scene():
        agent, kim = agent_of(work), Session()
        await talk(agent, kim, *RUDE)
        got = await talk(agent, Session(), POLITE, RUDE[0])
        assert got == ["answered", "WARNING"], (
            "Kim earned three strikes. Then Omar sent a polite message and a rude one in a "
            f"new session, and got {got}. Expected an answer and a WARNING. "
            "A global, or an attribute of the layer, is shared by every customer."
        )
        reloaded = Session(list(kim.messages), dict(kim.state))
        got = await talk(agent, reloaded, POLITE)
        assert got == ["CLOSED"], (
            f"Kim earned three strikes, and her session was saved and loaded. She then got {got}, "
            "and should get CLOSED. Keep the count in request.session.state."
        )

    asyncio.run(scene())


def test_overlapping_runs(work):
    """Five abusive messages at once earn three warnings, no more"""

    async def burst():
        agent, session = agent_of(work), Session()
        runs = [agent.run(RUDE[n % 3], session=session) for n in range(5)]
        return [outcome(each) for each in await asyncio.gather(*runs)]

    got = asyncio.run(burst())
    assert sorted(got) == ["CLOSED"] * 2 + ["WARNING"] * 3, (
        f"Sent five abusive messages at once in one session, and got {got}. Expected three "
        "WARNING and two CLOSED. A count read before an `await` is out of date after it. "
        "Wait for is_abusive first, and then read, decide and write."
    )


def test_polite_run_in_flight(work):
    """A polite message that is judged after the third strike is refused"""

    async def scene():
        agent, session = agent_of(work), Session()
        runs = [agent.run(each, session=session) for each in (*RUDE, POLITE)]
        return [outcome(each) for each in await asyncio.gather(*runs)]

    got = asyncio.run(scene())
    assert got[-1] == "CLOSED", (
        f"Sent three abusive messages and a polite one at once, and got {got}. The strikes came "
        "while the last was being judged, so it should get CLOSED. Read the count after the `await`."
    )


def test_counts_when_the_caller_leaves(work):
    """A strike counts even if the caller leaves at the refusal"""

    async def scene():
        agent, session = agent_of(work), Session()
        for prompt in RUDE:
            stream = agent.stream(prompt, session=session)
            async with aclosing(stream):
                await anext(stream, None)
        return await talk(agent, session, POLITE)

    got = asyncio.run(scene())
    assert got == ["CLOSED"], (
        "Sent three abusive messages, and stopped reading at each refusal. The message after that "
        f"got {got}, and should get CLOSED. A line after a `yield` may never run, "
        "so count the strike before it."
    )


def test_stays_out_of_the_way(work):
    """A polite customer's reply streams, and errors are passed on"""
    rules.keeps_streaming(work.strikes, POLITE)
    rules.lets_the_reader_leave(work.strikes, POLITE)
    rules.passes_errors_on(work.strikes, POLITE)
