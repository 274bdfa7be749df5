LIMIT = 200


async def large_refunds(request, call_next):
    payments = request.session.state.setdefault("payments", [])
    is_refund = request.call.name == "refund"
    if is_refund and not request.resumed:
        left = LIMIT - sum(each["amount"] for each in payments)
        if request.call.arguments["amount"] > left:
            return request.defer()
    result = await call_next(request.approve())
    if is_refund and result.status == "ok":
        payments.append(dict(request.call.arguments))
    return result
