from loopback import serve

from callnext.testing import FakeNext


async def test_every_framework_gives_what_our_agent_gives(demo):
    fake = FakeNext("Two ", "seats.")
    with serve(fake) as server:
        models = demo.clients(server.url)
        for prompt, calls in [("Any seats?", 1), ("My SECRET code?", 0)]:
            expected = (await demo.build_agent(fake).run(prompt)).text
            for ask in (demo.in_agent_framework, demo.in_langchain, demo.in_openai_agents):
                before = fake.calls
                assert await ask(models, prompt) == expected
                assert fake.calls - before == calls
