import logging

log = logging.getLogger("helpdesk")


async def logger(request, call_next):
    log.info(f"request: {request.text}")
    async for update in call_next(request):
        yield update
