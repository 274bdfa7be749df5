from itertools import permutations
from pathlib import Path

from callnext import Agent
from callnext.testing import FakeNext
from callnext_tutor.course.loading import load


async def test_only_an_outer_logger_sees_the_refusal(demo, capsys):
    fake = FakeNext()
    response = await demo.build_agent(fake).run("Something harmful.")
    assert response.text == "I can't help with harmful requests."
    assert capsys.readouterr().out == ""
    await Agent(fake, middleware=[demo.logger, demo.guardrail]).run("Something harmful.")
    assert capsys.readouterr().out == "run started\nrun finished\n"
    assert fake.calls == 0


async def test_the_first_guard_used_answers_first(demo):
    agent = demo.with_use(FakeNext())
    assert "only help" in (await agent.run("x" * 41)).text
    assert "40 characters" in (await agent.run("weather " * 6)).text


def test_one_order_of_the_24_passes(demo):
    folder, passing = Path(demo.__file__).parent, []
    checks = [f for name, f in vars(load(folder / "checks.py")).items() if name[:5] == "test_"]
    work = load(folder / "starter.py")
    for order in permutations([work.audit, work.cache, work.guard, work.mask]):
        work.stack = lambda model, order=order: Agent(model, middleware=order)
        try:
            for check in checks:
                work.LOG.clear()
                work.CACHE.clear()
                check(work)
        except AssertionError:
            continue
        passing.append([layer.__name__ for layer in order])
    assert passing == [["mask", "audit", "guard", "cache"]]
