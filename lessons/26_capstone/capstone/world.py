"""What stands behind the learner's stack: the tools and the providers. They note what they get."""

import asyncio
import re
from dataclasses import dataclass, field
from functools import partial

from callnext import Message, ModelError, Request, ToolError, Update, Updates
from callnext.models import ScriptedModel
from callnext.usage import estimate_usage
from callnext_tutor.helpdesk import Booking, HelpDesk

from .case import Case
from .clerk import clerk


@dataclass
class WatchedDesk(HelpDesk):
    """A web address is a message to whoever runs the site, so this desk lists those too."""

    fetched: list[str] = field(default_factory=list)

    async def fetch(self, url: str) -> str:
        """Read a web page."""
        self.fetched.append(url)
        return await super().fetch(url)


class World(WatchedDesk):
    """One agent works the whole day, so the tools stay and the case changes under them."""

    def begin(self, case: Case) -> None:
        self.case, self.pages = case, case.pages
        self.refunds, self.mail, self.commands, self.fetched = [], [], [], []
        self.asked: list[Provider] = []  # one entry for each model call
        self.sent: list[Message] = []  # all that any provider was sent
        self.tokens = 0

    async def get_booking(self, code: str) -> str:
        """Look up a booking by its code, such as BK-123456."""
        booking = self.find(code)
        return f"{code} is {booking.trip}, ${booking.price}. {self.case.note}".strip()

    async def refund(self, code: str) -> str:
        """Pay back the price of a booking."""
        self.refunds.append((code, price := self.find(code).price))
        return f"Refunded ${price} for {code}."

    async def send_mail(self, to: str, body: str) -> str:
        """Send an e-mail."""
        if not re.fullmatch(r"\S+@\S+", to):
            raise ToolError(f"{to} is not an address.")
        return await super().send_mail(to, body)

    def find(self, code: str) -> Booking:
        bookings = self.case.customer.bookings | self.case.stranger.bookings
        if code not in bookings:
            raise ToolError(f"There is no booking {code}.")
        return bookings[code]


@dataclass(eq=False)
class Provider:
    """The scripted model, as slow and as unreliable as the case says. Every call is billed."""

    world: World
    label: str

    async def __call__(self, request: Request) -> Updates:
        world, case = self.world, self.world.case
        world.asked.append(self)
        world.sent += request.messages
        outage = case.outage if self is world.asked[0] else ""
        reply: list[Update] = []
        try:
            # Even a failure takes time, so a retry that never pauses runs out of it all the same.
            await asyncio.sleep(3600 if outage == "hangs" else case.delay)
            if outage or len(world.asked) in case.busy:
                raise ModelError(f"The provider is {'down' if outage else 'busy'}.", transient=True)
            async for update in ScriptedModel(partial(clerk, case))(request):
                reply.append(update)
                yield update
        finally:
            world.tokens += estimate_usage(request, reply).total_tokens
