"""Your tests, run on the guard that you name."""

from planted_bugs import BUGS, guard_with

from callnext_tutor.checking.explain import frames_of, where
from callnext_tutor.checking.work import source_of
from callnext_tutor.demo import say
from callnext_tutor.play.chat import Chat

GUARDS = {"correct": None} | {f"bug {n}": b for n, b in enumerate(BUGS, 1)}


def begin(chat: Chat) -> None:
    say("Your tests run on the guard that you name.", "faint")


def send(chat: Chat, prompt: str) -> None:
    if (chosen := prompt.strip().lower()) not in GUARDS:
        say(f"Type one of these: {', '.join(GUARDS)}.")
        return
    source = source_of(chat.work)
    # A fresh copy of the file, in case its tests share a fake.
    for name, test in vars(source.load()).items():
        if name.startswith("test_"):
            try:
                test(guard_with(GUARDS[chosen]))
            except BaseException as error:  # pytest.fail's is no Exception
                line = where(frames_of(error), source)
                say(f"{name} fails with {type(error).__name__}.{line}")
            else:
                say(f"{name} passes.")
    goal = (
        "At least one should fail." if GUARDS[chosen] else "All should pass."
    )
    say(goal, "faint")
