import asyncio

from callnext.testing import FakeNext, collect, request_for


def test_composer(work):
    """The first layer listed gets the request first"""
    order = []

    def named(name):
        def layer(request, call_next):
            order.append(name)
            return call_next(request)

        return layer

    stacked = work.stack([named(name) for name in "ABC"], FakeNext())
    asyncio.run(collect(stacked(request_for("Hi"))))
    assert order == ["A", "B", "C"], (
        f"Stacked [A, B, C]. The request reached them in the order {', '.join(order)}. "
        "Which layer did the loop wrap last?"
    )
