from dataclasses import replace


async def fill_address(request, call_next):
    call = request.call
    if call.name == "send_mail":
        arguments = {"to": request.session.state["address"]}
        request = request.replace(call=replace(call, arguments=arguments))
    return await call_next(request)
