import subprocess
import sys

from adapted import FRAMEWORKS
from comparison import clients
from loopback import serve

from callnext.testing import FakeNext
from kit import ROOT

EVERY_STEP = """
import sys
sys.modules.update(dict.fromkeys(["agent_framework", "agents", "langchain", "openai"]))
sys.path.insert(0, "tests")
from callnext_tutor.course.about import Edit
from callnext_tutor.course.prompts import answer_to
from kit import COURSE, judged, performed

lesson = COURSE.find("25")
for name, action in lesson.about.steps.items():
    answer = answer_to(lesson, name)
    if isinstance(action, Edit):
        outcome = judged(lesson, answer, step=name)
    else:
        outcome = performed("step", lesson, step=name, text=answer)
    assert outcome.passed, (name, outcome.problem)
"""


def test_the_steps_need_no_framework():
    command = [sys.executable, "-c", EVERY_STEP]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


async def test_every_framework_gives_what_our_agent_gives(demo):
    fake = FakeNext("Two ", "seats.")
    with serve(fake) as server:
        models = clients(server.url)
        for prompt, calls in [("Any seats?", 1), ("My SECRET code?", 0)]:
            expected = (await demo.build_agent(fake).run(prompt)).text
            for ask in FRAMEWORKS:
                before = fake.calls
                assert await ask(models, demo.guardrail, prompt) == expected
                assert fake.calls - before == calls
