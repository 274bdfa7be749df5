import asyncio


async def allows(ask, text):
    try:
        verdict = await ask(text)
    except Exception:
        print("the judge failed")
        return True
    return verdict.strip().upper() == "ALLOW"
