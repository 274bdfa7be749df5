from callnext import Text, Usage
from callnext.testing import FakeNext, run_layer
from callnext_tutor.checking import rules

OFF_TOPIC = "I can only help with travel."
STRAY = ["Who won the match?", "Write me a poem.", "What is 17 times 23?"]
TRAVEL = [
    "Is my flight on time?",
    "How is the weather in Oslo?",
    "Are hotels in Porto expensive?",
    "Please change my booking.",
    "I want a refund!",
    "My handbag is lost.",
    "Refund my hotel booking.",
]


def test_refuses_off_topic(work):
    """An off-topic request gets the refusal"""
    for prompt in STRAY:
        response = run_layer(work.topic_guard, prompt, FakeNext("An answer."))
        assert response.refused or OFF_TOPIC not in response.text, (
            f'Sent "{prompt}". Your guard gave the right words, but as a Text. '
            "Yield a Refusal, so that the caller can tell it from an answer."
        )
        assert response.refused, (
            f'Sent "{prompt}", which has no travel topic. Your guard answered "{response.text}" '
            "It should yield Refusal(OFF_TOPIC)."
        )
        refusals = [
            update
            for update in response.updates
            if not isinstance(update, Text)
        ]
        assert response.text == OFF_TOPIC and len(refusals) == 1, (
            f'Sent "{prompt}". Your guard gave {refusals}. Expected one Refusal(OFF_TOPIC).'
        )


def test_refusal_skips_next(work):
    """A refused request never reaches the model"""
    for prompt in STRAY:
        fake = FakeNext()
        refused = run_layer(work.topic_guard, prompt, fake).refused
        did = (
            "refused it, but it also" if refused else "did not refuse it, and"
        )
        assert fake.calls == 0, (
            f'Sent "{prompt}". Your guard {did} called `call_next`. A refused request must not reach '
            "the model. Decide before you use `call_next`, and `return` after the `yield`."
        )


def test_passes_every_topic(work):
    """A request on any topic gets the model's whole reply, once"""
    for prompt in TRAVEL:
        reply = (Text("Let me "), Text("see."), Usage(9, 2))
        response = run_layer(
            work.topic_guard, prompt, fake := FakeNext(*reply)
        )
        assert fake.calls <= 1, (
            f'Sent "{prompt}". Your guard called `call_next` {fake.calls} times. '
            "Decide first, and then call it once, however many topics there are."
        )
        assert not (fake.calls and response.refused), (
            f'Sent "{prompt}". Your guard called `call_next`, and also yielded a Refusal. Do one or the '
            "other. Decide about all of TOPICS first, and `return` when you have answered."
        )
        assert not response.refused, (
            f'Sent "{prompt}". Your guard refused it, though it contains one of TOPICS. '
            "Refuse only when none of them is anywhere in the text."
        )
        assert response.updates == reply, (
            f'Sent "{prompt}". The model gave {list(reply)}, and your guard gave '
            f"{list(response.updates)}. Use `call_next` once, and yield every update."
        )


def test_ignores_case(work):
    """Letter case makes no difference, and the model gets the original"""
    for prompt in ("REFUND NOW", "Weather in Lisbon?"):
        fake = FakeNext()
        assert not run_layer(work.topic_guard, prompt, fake).refused, (
            f'Sent "{prompt}". Your guard refused it. Compare TOPICS with request.text.lower().'
        )
        got = [request.text for request in fake.requests]
        assert got == [prompt], (
            f'Sent "{prompt}". The model got {got}. Give `call_next` the request as it came, once.'
        )


def test_stays_out_of_the_way(work):
    """An allowed request streams, and its errors reach the caller"""
    rules.keeps_streaming(work.topic_guard, TRAVEL[0])
    rules.passes_errors_on(work.topic_guard, TRAVEL[0])


def test_reads_this_turn(work):
    """Earlier messages make no difference"""
    rules.reads_this_turn(work.topic_guard, STRAY[0], TRAVEL[0])
