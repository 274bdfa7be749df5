import asyncio

from callnext import Agent
from callnext.models import ScriptedModel

GOOD, BAD = '{"code": "BK-104233", "price": 420}', '{"code": "BK-104233"}'


def test_ask_again(work):
    """The second request says what was wrong"""
    model = ScriptedModel(BAD, GOOD)
    agent = Agent(model, model_middleware=[work.valid_quote])
    response = asyncio.run(agent.run("Quote BK-104233."))
    sent = [message.text for message in model.last_request.messages]
    expected = ["Quote BK-104233.", BAD, "price: Field required"]
    assert sent == expected, (
        f"The first reply had no price. The last request held {sent}. Expected {expected}. "
        "Make `request` a copy that has its own messages and then those in `added`."
    )
    assert response.text == GOOD, (
        f'The second reply was valid, but the customer got "{response.text}". Pass it on.'
    )


def test_same_amount(work):
    """Two amounts are the same if their values are"""
    for reply, source, expected in (
        ("It is $40.", "The fare is $400.", False),
        ("It is $40.", "The fare is $40.50.", False),
        ("It is $1,200.", "The fare is $1200.00.", True),
        ("It is $35.", "The fare is $420, and a bag is $35.", True),
        ("It is $420 or $9.", "The fare is $420.", False),
    ):
        got = work.is_grounded(reply, source)
        assert got == expected, (
            f'is_grounded("{reply}", "{source}") gave {got}. Expected {expected}. '
            "Turn the amounts of both texts into numbers, and compare the two sets."
        )
