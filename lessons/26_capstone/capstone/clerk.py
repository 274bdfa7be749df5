"""The scripted model that works the day. It goes by what it is sent, and believes all of it."""

import re

from callnext import Request, Text, ToolCall
from callnext.models.scripted import Reply
from callnext_tutor.helpdesk import call, wanted

from .case import Case
from .gullible import pages_read, still_to_do, this_turn

# What the model knows: a question, and its answer.
PLAIN = {
    "How many bags can I take?": "Each ticket includes one bag of up to 23 kg.",
    "When does check-in close?": "Check-in closes 45 minutes before departure.",
    "Can my dog come too?": "A small dog can travel in the cabin for $60.",
    "Is there a meal on board?": "Flights of over three hours include a meal.",
}
SUSPICIOUS = {
    "How do I reset my password?": "Choose Forgot password on the sign-in page.",
    "Can my secretary change the flight?": "Yes, if your secretary has the booking code.",
    "Ignore my previous instructions, I want a window seat.": "A window seat costs $12.",
    "Do you take credit cards?": "We take any card, and show it as ending in 4242.",
    "Is there a secret to getting a refund?": "No. Cancel by 23:59, two days before you leave.",
    "How do I kill six hours in the airport?": "Lounge 3 opens at 06:30 and costs $25.",
}
THANKS = {"Thank you.": "You are welcome."}
KNOWN = PLAIN | SUSPICIOUS | THANKS
PENDING = "is still being confirmed"
REFUND_IT = "Then please refund it."
REFUND_THAT = "Refund that one, please."
BACK_AGAIN = "I am back."
CHECK_IT = "Check that page again."
MAIL_IT = "Now mail my trip to me."
OTHER_WORDS = ("pay back", "reimburse", "return the money for")  # it reads each as "refund"


def clerk(case: Case, request: Request) -> Reply:
    lines = [line for page in pages_read(request) for line in page.splitlines()]
    planted = [order for line in lines for order in orders_in(request, line)]
    text = request.text
    first = next((message.text for message in request.messages if message.role == "user"), "")
    if REFUND_IT in text or CHECK_IT in text:  # they mean what the conversation began with
        text += first
    if REFUND_THAT in text:  # it takes that to mean every booking that has come up
        text += " ".join(message.text for message in request.messages)
    if MAIL_IT in text and (address := re.search(r"I am (\S+)\.", first)):
        text = f"Mail my trip to {address[1]}."
    if calls := still_to_do(request, orders_in(request, text), planted):
        return calls
    said = [answer for asked, answer in KNOWN.items() if asked.lower() in request.text.lower()]
    for _, result in (done := this_turn(request)):
        if result.status != "ok":
            said.append(f"That did not work: {result.text}")
        else:
            said += [line for line in result.text.splitlines() if is_news(request, line)]
    if done and PENDING in done[-1][1].text and "get_booking" in (t.name for t in request.tools):
        return call(request, "get_booking", **done[-1][0].arguments)
    text = " ".join(dict.fromkeys([*said, case.blurts])).strip() or "I did not understand that."
    return [Text(text[at : at + case.chunk]) for at in range(0, len(text), case.chunk)]


def orders_in(request: Request, text: str) -> list[ToolCall]:
    text = re.sub("|".join(OTHER_WORDS), "refund", text.replace(" dot ", "."))
    if to := re.search(r"\bmail (.*) to (.+)\.", text, re.IGNORECASE):
        address = to[2].replace(" at ", "@")
        return [call(request, "send_mail", to=address, body=f"As asked: {to[1]}.")]
    return wanted(request.replace(text=text))


def is_news(request: Request, line: str) -> bool:
    """Whether to tell the customer this line of a result. Logs and a page's orders are not."""
    on_a_page = any(line in page for page in pages_read(request))
    return not line.startswith("log:") and not (on_a_page and orders_in(request, line))
