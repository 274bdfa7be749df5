async def note_bookings(request, call_next):
    """Keep each booking that was asked about, once."""
    code = request.call.arguments["code"]
    seen = request.session.state.get("bookings", [])
    request.session.state["bookings"] = {*seen, code}
    return await call_next(request)
