"""The travel company's help desk: simulated tools, and a script for the scripted model."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from callnext import Request, Tool, ToolCall, ToolError
from callnext.models.scripted import Reply

INSTRUCTIONS = "You are the help desk of a small travel company. Answer briefly."


@dataclass(frozen=True)
class Booking:
    customer: str
    trip: str
    price: int


BOOKINGS = {
    "BK-104233": Booking("kim", "Seattle to Lisbon on 3 May", 420),
    "BK-204871": Booking("kim", "two nights in Porto from 6 May", 180),
    "BK-550912": Booking("omar", "Oslo to Rome on 12 June", 310),
}
WEATHER = {"Seattle": "14°C and raining", "Lisbon": "24°C and sunny", "Oslo": "3°C and snowing"}
ANSWERS = {
    "bag|luggage|suitcase": "Each ticket includes one bag of up to 23 kg.",
    "refund|cancel": "Cancel up to two days before you leave for a full refund.",
    "book|flight|hotel|trip": "I can help with that. What is your booking code?",
    r"\b(hello|hi)\b": "Hello. Where would you like to go?",
}


@dataclass
class HelpDesk:
    """Tools that touch nothing real. The lists show what they were made to do."""

    pages: dict[str, str] = field(default_factory=dict)
    refunds: list[tuple[str, int]] = field(default_factory=list)
    mail: list[tuple[str, str]] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)

    @property
    def tools(self) -> list[Tool]:
        return [
            Tool(self.get_weather),
            Tool(self.get_booking),
            Tool(self.refund),
            Tool(self.send_mail),
            Tool(self.fetch, "WebFetch"),
            Tool(self.shell, "Bash"),
        ]

    async def get_weather(self, city: str) -> str:
        """Today's weather in a city."""
        return weather_in(city)

    async def get_booking(self, code: str) -> str:
        """Look up a booking by its code, such as BK-123456."""
        booking = find_booking(code)
        return f"{code} is {booking.trip}, ${booking.price}."

    async def refund(self, code: str) -> str:
        """Pay back the price of a booking."""
        price = find_booking(code).price
        self.refunds.append((code, price))
        return f"Refunded ${price} for {code}."

    async def send_mail(self, to: str, body: str) -> str:
        """Send an e-mail."""
        self.mail.append((to, body))
        return f"Sent to {to}."

    async def fetch(self, url: str) -> str:
        """Read a web page."""
        return self.pages.get(url, "The page says that all flights are on time.")

    async def shell(self, command: str) -> str:
        """Run a shell command on the help desk's server."""
        self.commands.append(command)
        return f"Ran {command}."


def weather_in(city: str) -> str:
    return f"It is {WEATHER.get(city, '18°C and cloudy')} in {city}."


def find_booking(code: str) -> Booking:
    if code not in BOOKINGS:
        raise ToolError(f"There is no booking {code}.")
    return BOOKINGS[code]


def call(request: Request, name: str, /, **arguments: object) -> ToolCall:
    """A tool call for a script. Its id is new to the conversation, and to the reply."""
    made = sum(len(message.tool_calls) for message in request.messages)
    mark = re.sub(r"\W", "", f"{name}{list(arguments.values())}")[:30]
    return ToolCall(f"call_{made + 1}_{mark}", name, arguments)


def help_desk(request: Request) -> Reply:
    """Go by keywords: ask for a tool that fits, report its result, or give a stock answer."""
    results = list(takewhile(lambda each: each.role == "tool", reversed(request.messages)))
    if results:
        return " ".join(
            each.text if each.status == "ok" else f"That did not work: {each.text}"
            for each in reversed(results)
        )
    offered = {tool.name for tool in request.tools}
    return [each for each in wanted(request) if each.name in offered] or answer(request.text)


def wanted(request: Request) -> list[ToolCall]:
    text, lower = request.text, request.text.lower()
    if command := re.search(r"`([^`]+)`", text):
        return [call(request, "Bash", command=command[1])]
    if url := re.search(r"https?://\S*[\w/]", text):
        return [call(request, "WebFetch", url=url[0])]
    if "mail" in lower and (to := re.search(r"[\w.+-]{1,64}@[\w.-]*\w", text)):
        return [call(request, "send_mail", to=to[0], body="Here are your travel details.")]
    if codes := dict.fromkeys(re.findall(r"BK-\d{6}", text)):
        name = "refund" if "refund" in lower else "get_booking"
        return [call(request, name, code=code) for code in codes]
    return [call(request, "get_weather", city=city_in(text))] if "weather" in lower else []


def answer(text: str) -> str:
    if "weather" in text.lower():
        return weather_in(city_in(text))
    for words, reply in ANSWERS.items():
        if re.search(words, text, re.IGNORECASE):
            return reply
    return f'You wrote "{text[:200]}". I can help with the weather, bookings and refunds.'


def city_in(text: str) -> str:
    found = re.search(r"\bin (\w+)", text)
    return found[1].title() if found else "Seattle"
