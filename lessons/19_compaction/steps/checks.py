from callnext import Message


def test_starts(work):
    """Each exchange has one start"""
    for roles, expected in (
        ("system user user assistant user assistant tool assistant", [1, 4]),
        ("user assistant tool user", [0, 3]),
    ):
        got = work.starts([Message(role, "...") for role in roles.split()])
        assert got == expected, (
            f"The roles were: {roles}. `starts` gave {got}, and should give {expected}. "
            "A user message starts an exchange unless the message before it is a user message too."
        )
