"""How fast personal data is found, and that the time grows only as the text does."""

import textwrap
import time
import timeit
import tracemalloc
from functools import partial
from importlib.util import find_spec
from itertools import pairwise

from timing import duration, median, row

from callnext.pii import StreamRedactor, find_pii, scan

PLAIN = [
    "Could you move my flight to Lisbon to the Monday after?",
    "We are a family of four and would like two rooms that are next to each other.",
    "Is there a train from the airport, or would you recommend that we take a taxi?",
    "Thank you for your help yesterday. Everything went well in the end.",
    "My mother cannot manage stairs, so please ask the hotel whether it has a lift.",
    "What happens if the ferry is cancelled because of the weather?",
    "The guide said that the museum closes at 5, but the website says otherwise.",
    "I have never been to Norway in winter, and I am not sure what to pack.",
    "Breakfast was meant to be included, yet they charged us 40 euros for it.",
    "How early should we be at the station?",
    "We stayed there in 2019 and loved it, although the street was a little noisy.",
    "If nothing else is free that week, a smaller flat further from the beach would do.",
]
VALUES = [
    "Write to kim.lee@example.org.",
    "Call me on +44 20 7946 0958.",
    "My card is 4111 1111 1111 1111.",
    "Try (415) 555-0132.",
    "Pay it to GB82 WEST 1234 5698 7654 32.",
    "It is 123-45-6789.",
]
WITH_VALUES = [f"{sentence} {value}" for sentence, value in zip(PLAIN, VALUES * 2, strict=True)]
PROSE = {
    "short messages": PLAIN * 30,
    "short messages, each with a value": WITH_VALUES * 30,
    "long documents": [textwrap.fill(" ".join(PLAIN * 30))],
    "long documents with values": [
        "\n".join(" ".join([*PLAIN[::2], value]) for value in VALUES * 9)
    ],
}
AWKWARD = {"x.x.x.": "x.", "digits and spaces": "4 12 415 5550 ", "one letter": "A"}
AWKWARD["a number on each line"] = "5550132\n"


def presidio():
    """Presidio's pattern recognisers for the same kinds, as one function."""
    import tldextract
    from presidio_analyzer import predefined_recognizers as known

    # As it comes, the e-mail recogniser downloads a list of domain endings.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    names = ("Email", "CreditCard", "Phone", "Iban", "UsSsn", "Ip")
    recognisers = [getattr(known, f"{name}Recognizer")() for name in names]
    return lambda text: [each.analyze(text, each.supported_entities, None) for each in recognisers]


def streamed(text):
    stream = StreamRedactor()
    for at in range(0, len(text), 16):
        stream.feed(text[at : at + 16])
    stream.flush()


def megabytes_a_second(find, texts):
    """By processor time, which other work on the machine does not change."""
    rounds = timeit.repeat(lambda: [*map(find, texts)], timer=time.process_time, number=3)
    return 3 * len("".join(texts)) / 1e6 / min(rounds)


def longest_step(text):
    times = [time.process_time(), *(time.process_time() for _ in scan(text))]
    return max(after - before for before, after in pairwise(times))


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    print("Personal data")
    other = presidio() if find_spec("presidio_analyzer") else None
    for name, texts in PROSE.items():
        ours = megabytes_a_second(find_pii, texts)
        row(f"find_pii on {name}", f"{ours:.1f} MB/s")
        row("  streamed in chunks of 16", f"{megabytes_a_second(streamed, texts):.1f} MB/s")
        if other:
            times = ours / megabytes_a_second(other, texts)
            row("  against Presidio's patterns", f"{times:.0f}x", "15x or more", times >= 15)
    for name, unit in AWKWARD.items():
        # With a value at the end, no finder can skip the text for want of a digit or an @.
        small, large = (unit * (size // len(unit)) + "1@example.org" for size in (10**5, 10**6))
        for how, work in (("whole", find_pii), ("streamed", streamed)):
            short, long = median(partial(work, small), 3), median(partial(work, large), 1)
            target = f"{long / short:.0f}x the time of 100 kB; 20x at most"
            row(f"1 MB of {name}, {how}", duration(long), target, long <= 20 * short)
        step = longest_step(large)
        row("  longest step of scan", duration(step), "100 ms at most", step <= 0.1)
        row("  peak memory, streamed", f"{peak_memory(partial(streamed, large)) / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
