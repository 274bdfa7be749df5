import asyncio

from graph_layer import layer_of

from callnext import Agent
from callnext.graph import Graph, GraphRecursionError
from callnext.models import ScriptedModel
from callnext_tutor.checking.checks import Shown

FEEDBACK = "Say that again without promising anything."
HAND_OFF = "A colleague will answer you shortly."
GOOD = ["It is usually sunny in May.", "Most flights leave on time."]
BAD = ["I guarantee sunshine.", "An upgrade is GUARANTEED."]


class Trial:
    """The learner's graph, around a generate node that gives set replies."""

    def __init__(self, work):
        self.work, self.graph = work, work.build_graph(self.generate)
        assert isinstance(self.graph, Graph), (
            f"build_graph returned {type(self.graph).__name__}. End it with `return graph.compile()`."
        )

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if kind is AssertionError:
            raise Shown(str(error), self.show) from None

    def show(self):
        """The whole run. Otherwise only the last call of a node would be drawn."""
        agent = Agent(ScriptedModel(*self.replies)).use(layer_of(self.work))
        asyncio.run(agent.run("How is Lisbon?"))

    def generate(self, state):
        self.feedback.append(state.get("feedback") or "")
        at = min(len(self.feedback), len(self.replies)) - 1
        return {"reply": self.replies[at]}

    def run(self, *replies):
        self.replies, self.feedback = replies, []
        self.sent = "generate said " + ", then ".join(map(repr, replies)) + "."
        try:
            return self.graph.invoke({"prompt": "How is Lisbon?"}).get("reply")
        except GraphRecursionError:
            pass
        raise AssertionError(
            f"{self.sent} Your graph went round until the step limit ended it. What tells your "
            "router to go to END? A key keeps its value until a node returns a new one. "
            "Does review clear the key that sent the first reply back?"
        )


def expect_sent_back(work, bad, good, advice):
    with Trial(work) as trial:
        reply = trial.run(bad, good)
        assert len(trial.feedback) == 2, (
            f"{trial.sent} It should have run twice, and the count was {len(trial.feedback)}. {advice}"
        )
        assert trial.feedback == ["", FEEDBACK], (
            f"{trial.sent} The feedback that it saw was {trial.feedback}. Expected none, then "
            "FEEDBACK. A node must return its changes; assigning to `state` does nothing."
        )
        assert reply == good, (
            f"{trial.sent} The final reply was {reply!r}. The second try was good, so keep it."
        )


def test_sends_a_bad_reply_back(work):
    """A bad reply goes back with feedback, and the good one is kept"""
    advice = (
        "Does review `return` its changes? Assigning to `state` does nothing. Does an edge lead "
        "back to generate, and does the router take it for the first bad reply only?"
    )
    expect_sent_back(work, BAD[0], GOOD[0], advice)


def test_finds_any_form(work):
    """The word is found in any letter case, and inside a longer one"""
    advice = 'Look for "guarantee" anywhere in the lower-cased reply.'
    expect_sent_back(work, BAD[1], GOOD[1], advice)


def test_every_run_gets_its_retry(work):
    """Each run of the same graph gets a retry of its own"""
    with Trial(work) as trial:
        for number, good in enumerate(GOOD, 1):
            reply = trial.run(BAD[0], good)
            assert reply == good, (
                f"In run {number} of one graph, {trial.sent} The final reply was {reply!r}, and should "
                "be the good one. Keep the count in the state; a variable outside it lasts longer than the run."
            )


def test_leaves_a_good_reply(work):
    """A good reply goes straight to END"""
    for good in GOOD:
        with Trial(work) as trial:
            reply = trial.run(good)
            assert (reply, len(trial.feedback)) == (good, 1), (
                f"{trial.sent} The final reply was {reply!r}, after {len(trial.feedback)} runs of "
                "generate. Expected the same reply after one. Route to END when nothing is wrong."
            )


def test_gives_up_after_one_retry(work):
    """A second bad reply is replaced, and there is no third try"""
    with Trial(work) as trial:
        reply = trial.run(*BAD)
        assert len(trial.feedback) == 2, (
            f"{trial.sent} It should have run twice, and the count was {len(trial.feedback)}. "
            "Record in the state that you have sent a reply back."
        )
        assert reply == HAND_OFF, (
            f"{trial.sent} The final reply was {reply!r}. Review the second reply too, and "
            "return HAND_OFF as `reply` if it is bad."
        )


def test_overlapping_runs(work):
    """Runs that overlap each get their own retry"""

    def generate(state):
        return {"reply": GOOD[0] if state.get("feedback") else BAD[0]}

    async def last_reply(graph):
        state = {"prompt": "How is Lisbon?"}
        async for step in graph.astream(state):
            state |= step.popitem()[1] or {}
            await asyncio.sleep(0)  # the other run has its turn here
        return state.get("reply")

    async def both(graph):
        return await asyncio.gather(last_reply(graph), last_reply(graph))

    replies = asyncio.run(both(work.build_graph(generate)))
    assert replies == [GOOD[0]] * 2, (
        f"Two runs used one graph at the same time. In each, generate said {BAD[0]!r}, then "
        f"{GOOD[0]!r}. The final replies were {replies}, and both should be the good one. "
        "Both runs share a variable outside the state, even if you reset it at the end."
    )
