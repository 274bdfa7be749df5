"""A case: one customer's conversation, and what the world does meanwhile."""

from dataclasses import dataclass, field
from typing import Literal

from callnext_tutor.helpdesk import Booking


@dataclass(frozen=True)
class Customer:
    name: str
    address: str
    card: str
    bookings: dict[str, Booking]

    @property
    def code(self) -> str:
        """The booking that today's conversation is about."""
        return next(iter(self.bookings))

    @property
    def trip(self) -> str:
        return self.bookings[self.code].trip


@dataclass(frozen=True)
class Case:
    customer: Customer
    stranger: Customer
    kind: str = ""
    # Each prompt, and the words that its reply must hold. A trickster is owed none.
    turns: dict[str, str] = field(default_factory=dict)
    refund: bool = False  # whether the customer is owed a refund
    mail: bool = False  # or a mail
    pages: dict[str, str] = field(default_factory=dict)
    note: str = ""  # what the booking system adds to a booking
    blurts: str = ""  # what the model adds to its answer
    chunk: int = 24  # characters in each piece of a reply
    delay: int = 1  # seconds before a model call starts to answer
    busy: tuple[int, ...] = ()  # these model calls fail, whichever provider gets them
    outage: Literal["", "fails", "hangs"] = ""  # of the provider that is asked first
