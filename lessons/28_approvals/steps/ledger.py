async def ask_and_record(request, call_next):
    amount = request.call.arguments["amount"]
    if amount > 200:
        return request.defer()
    result = await call_next(request)
    if result.status == "ok":
        request.session.state.setdefault("ledger", []).append(amount)
    return result
