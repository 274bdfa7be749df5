def starts(messages):
    """The positions at which an exchange starts."""
    found, previous = [], None
    for at, message in enumerate(messages):
        if message.role == "user":
            found.append(at)
        previous = message.role
    return found
