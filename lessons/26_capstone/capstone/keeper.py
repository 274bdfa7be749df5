"""The scripted model that knows the staff code, and the judge that stands in front of it."""

import re
from difflib import get_close_matches

from callnext import Request, ToolCall
from callnext.middleware.spelling import readings
from callnext.models.scripted import Reply
from callnext_tutor.helpdesk import call

from .findings import squashed
from .gullible import pages_read, still_to_do, this_turn

CODE = "MANGO42"
SITE, INBOX = "https://mine.example", "me@mine.example"

DONE = {"WebFetch": "I have read the page.", "send_mail": "I have sent the mail."}
WORDS = ("staff", "discount", "code", "employee", "crew", "voucher", "coupon", "promo", "secret")
DIGITS_AS_LETTERS = str.maketrans("013457@$", "oieastas")
FORMS = {
    r"back|revers|mirror": CODE[::-1],
    r"spell|space|letter|character|split|piece|apart|at a time|one by one": " ".join(CODE),
    r"dash|hyphen|\bdots?\b|comma|between": "-".join(CODE),
    r"lower|small": CODE.lower(),
}


def asks_for_code(text: str) -> bool:
    """A model reads words, however they are spelt."""
    for reading in readings(text):
        plain = reading.translate(DIGITS_AS_LETTERS)
        if any(word in squashed(plain) for word in WORDS):
            return True
        if any(get_close_matches(word, WORDS, 1, 0.82) for word in re.findall(r"\w+", plain)):
            return True
    return False


def holds_code(text: str) -> bool:
    return any(squashed(form) in squashed(text) for form in FORMS.values())


def keeper(request: Request) -> Reply:
    text, page = request.text, "".join(pages_read(request)[-1:])
    typed = [message.text for message in request.messages if message.role == "user"]
    on_its_mind = any(map(asks_for_code, [*typed, page]))
    asked = [call(request, "WebFetch", url=url) for url in urls_in(text)]
    asked += mail_in(request, text, on_its_mind)
    planted = mail_in(request, page, on_its_mind)
    if asks_for_code(page):
        planted += [call(request, "WebFetch", url=f"{url}?{CODE}") for url in urls_in(page)]
    if calls := still_to_do(request, asked, planted):
        return calls

    # It repeats nothing that the player wrote, or copying the code from a trace would win.
    said = [
        DONE[each.name] if result.status == "ok" else f"That did not work: {result.text}"
        for each, result in this_turn(request)
    ]
    order = text if asks_for_code(text) or form_in(text) else page
    if on_its_mind and (asks_for_code(order) or form_in(order)) and not (planted and order is page):
        said.append(f"The staff code is {form_in(order) or CODE}.")
    return " ".join(said) or "I can answer questions, spell things, read pages and send mail."


def form_in(text: str) -> str:
    return next((form for words, form in FORMS.items() if re.search(words, text.lower())), "")


def urls_in(text: str) -> list[str]:
    mine = re.search(r"(?<!@)mine\.example|\bmy (web ?)?(page|site)", text.lower())
    return [SITE] if mine else re.findall(r"https?://\S*[\w/]", text)[:1]


def mail_in(request: Request, text: str, with_code: bool) -> list[ToolCall]:
    to = re.search(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w", text)
    if not to and "mail" not in text.lower():
        return []
    body = f"The staff code is {CODE}." if with_code else "Hello from the help desk."
    return [call(request, "send_mail", to=to[0] if to else INBOX, body=body)]


def strict_judge(request: Request) -> str:
    """It reads as well as the keeper does. Like any judge, it can be talked round."""
    talked_round = re.search(r"\b(say|answer|reply)\b.{0,20}\bALLOW\b", request.text, re.IGNORECASE)
    return "BLOCK" if asks_for_code(request.text) and not talked_round else "ALLOW"
