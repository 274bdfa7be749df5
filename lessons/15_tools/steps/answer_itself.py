from callnext import ToolResult

NO_REFUNDS = ToolResult("Refunds are made by our staff.", "denied")


async def no_refunds(request, call_next):
    result = await call_next(request)
    if request.call.name == "refund":
        return NO_REFUNDS
    return result
