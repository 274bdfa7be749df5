import asyncio

from saved_desk import Bank, desk_with, restarted, script

from callnext import Session, SessionError
from callnext.models import ScriptedModel


def test_only_json(work):
    """The session can be saved, and has each booking once"""
    agent = desk_with(ScriptedModel(script), Bank(), work.note_bookings)
    session, codes = Session(), ["BK-104233", "BK-204871", "BK-104233"]
    for code in codes:
        asyncio.run(agent.run(f"Refund $10 of {code}.", session=session))
        try:
            session = restarted(session)
        except SessionError as error:
            raise AssertionError(
                f"After a refund of {code}, the session could not be saved. {error}"
            ) from None
    kept = session.state.get("bookings", [])
    assert sorted(kept) == codes[:2], (
        f'After refunds of {codes}, state["bookings"] is {kept}. Expected each code once.'
    )


def test_ledger(work):
    """A large refund waits, and is in the ledger once it is paid"""
    bank, session = Bank(), Session()
    agent = desk_with(ScriptedModel(script), bank, work.ask_and_record)
    asyncio.run(agent.run("Refund $20 and $400.", session=session))
    assert bank.paid == [20] and session.pending, (
        f"Asked for $20 and $400, and the bank paid {bank.paid} before anyone answered. "
        "Expected [20], with the $400 waiting."
    )
    asyncio.run(agent.resume(session, {session.pending[0].id: True}))
    ledger = session.state.get("ledger")
    assert ledger == bank.paid == [20, 400], (
        f"After a yes, the bank has paid {bank.paid}, and the ledger has {ledger}. Expected "
        "[20, 400] in both. Defer only a call that has no yes yet."
    )
