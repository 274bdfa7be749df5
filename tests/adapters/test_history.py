from dataclasses import replace

import pytest

from callnext import LayerError, Message, Request, ToolCall
from callnext.adapters.history import Entry, edited_again, items_for
from callnext.adapters.seams import Adapter
from callnext.adapters.unfinished import UnfinishedTurn
from callnext.run import Step

SYSTEM, OLD, REPLY = Message("system", "s"), Message("user", "old"), Message("assistant", "a")
ONE, TWO = Message("user", "one"), Message("user", "two")
ALL = (SYSTEM, OLD, REPLY, ONE, TWO)


@pytest.mark.parametrize(
    ("messages", "items"),
    [
        ([replace(each) for each in ALL], "s old a one two"),
        (Request(ALL).replace(text="new").messages, "s old a new(one,two)"),
        ([*ALL[:3], Message("user", "1"), Message("user", "2")], "s old a 1(one) 2(two)"),
        ([SYSTEM, Message("assistant", "summary"), TWO], "s summary() two"),
        ([SYSTEM, ONE, Message("user", "2"), Message("system", "note")], "s one 2(two) note()"),
    ],
)
def test_a_new_message_inherits_only_from_those_that_it_replaces(messages, items):
    def write(message, originals):
        return [f"{message.text}({','.join(originals)})"]

    entries = [Entry(message, [message.text]) for message in ALL]
    assert " ".join(items_for(messages, entries, write)) == items


def test_a_run_layer_s_edit_is_made_again_or_fails_aloud():
    before, after, other = [SYSTEM, ONE], [SYSTEM, TWO], Message("system", "handed off")
    assert edited_again(before, after, [other, ONE, REPLY]) == [other, TWO, REPLY]
    assert edited_again(before, before, [other]) == [other]
    with pytest.raises(LayerError, match="model_middleware"):
        edited_again(before, after, [SYSTEM, OLD, REPLY])


def test_state_is_shared_while_in_use_and_kept_only_if_it_holds_something():
    adapter = Adapter(None, None)
    state = adapter.state_of("kim")
    assert adapter.state_of("kim") is state and adapter.state_of("lee") is not state
    adapter.keep("kim", state)
    assert not adapter.states
    state["strikes"] = 1
    adapter.keep("kim", state)
    assert adapter.states == {"kim": {"strikes": 1}}


@pytest.mark.parametrize("kept", range(5))
def test_an_unfinished_turn_is_whole_however_much_the_framework_stored(kept):
    step = Step(ToolCall("1", "refund", {}), started=True)
    turn = UnfinishedTurn.of([SYSTEM, OLD, REPLY, ONE, ONE], [step])
    stored = [SYSTEM, OLD, REPLY, *turn.messages[:kept], TWO]
    entries = turn.put_into([Entry(message, []) for message in stored], lambda *given: [])
    assert [entry.message for entry in entries] == [SYSTEM, OLD, REPLY, *turn.messages, TWO]
