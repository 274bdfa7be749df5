"""The words before a number often say what it is: "call 5550132", but "order 5550132"."""

import re
from bisect import bisect
from string import ascii_letters
from typing import NamedTuple

from .matches import Match

NEAR = 64  # how many characters back a label may stand
LOOK_BACK = 100  # the same, for one that begins a phrase such as "Phone for the booking:"

WORDS = {
    "phone": """
        phone phones telephone tel ph mob mobile cell cellphone landline fax hotline helpline
        telephones mobiles cellphones whatsapp contact contacts msisdn
        telefon telefonnummer rufnummer handy handynummer mobil
        téléphone tél portable teléfono telefono móvil celular cel
        telefone telemóvel fone cellulare
        telefoon telefoonnummer mobiel gsm tlf tfn puh puhelin telefonu telepon
        телефон телефону тел моб τηλ τηλέφωνο טלפון هاتف جوال تلفن फोन फ़ोन मोबाइल
        電話 电话 手机 手機 携帯 전화 휴대폰 โทร
    """,
    "card": "card cards cc visa mastercard maestro amex karte kreditkarte carte tarjeta cartão",
    "iban": "iban ibans",
    "ip": "ip ipv host server",
    "ssn": "ssn ssns ss social itin",
    "key": "key keys apikey token tokens secret bearer authorization",
    "other": """
        booking bookings reservation confirmation order orders invoice receipt ticket tickets
        reference ref tracking parcel case id code pin serial sku isbn issn ean upc imei part
        flight flights train account policy passport license licence transaction voucher pnr
        price cost costs total amount balance paid pay fare sum population pages pp between
        date born timestamp time epoch zip postcode postal box suite apt unit room
        version versions ver v rv build release firmware section
        values size sizes shape bytes length offset port ports pid inode seed bug bugs closes
        usd eur gbp chf jpy inr rs kr
        buchung buchungsnummer bestellung bestellnummer rechnung commande réservation facture
        reserva pedido factura prenotazione ordine заказ 订单 注文 予約 〒
    """,
}
# These lead up to a phone number too, but they cannot be the heading of one.
CALLING = """
    call calls calling called ring dial text texts sms message messages voicemail reach reachable
    answering anrufen rufen erreichbar appelez appeler joindre llame llama llamar llámame ligue
    chiama chiamami bel zadzwoń звоните
"""
KIND_OF = {word: kind for kind, words in WORDS.items() for word in words.split()}
NOUNS = frozenset(word for word, kind in KIND_OF.items() if kind != "other")
KIND_OF |= dict.fromkeys(CALLING.split(), "phone")
FILLER = """
    is was are s a the my me us him her them your our his their it at on to or and of
    no nr num number numbers security new please null none de du le est au es el al ist unter
"""
SKIPPED = frozenset(FILLER.split())

# Labels in scripts that a plain word pattern would not split; "my number"; any other word.
UNSPLIT = "|".join(word for word in KIND_OF if word >= "\u0900")
WORD = re.compile(rf"[^\W\d_\u0900-\uffff]+|(?=[\u0900-\uffff])(?:{UNSPLIT})")
ASCII_WORD = re.compile("[a-z][a-z]*")  # the same for most texts, and much faster
OWN_NUMBER = re.compile(r"\b(?:my|his|her|your|our|their|this|home|work|office) (?:new )?number")
HUMP = re.compile(r"[A-Z](?<=[a-z].)(?!pp)(?=[a-z])")  # phoneNumber, but WhatsApp
NAMING = re.compile(
    r"(?<![^\W\d])([^\W\d]+)(?P<noun> ?(?:numbers?|no|nr|id|code)\b\.?)?(?P<verb> is| was| of)?"
    r"""[ :#="'-]*\Z"""
)


# "Phone number for the booking:" is about a phone, though "booking" is the nearest word.
INTRODUCES = re.compile(r"""(?:[:=]| is| was| are| ist| est?| -)[\s"'*(\[]*\Z""")
QUALIFIED = re.compile(
    r"""(?:\ ?(?:numbers?|no\.?|nr\.?|\#|address))?
    (?: \ ?[(/] | ,?\ (?:for|on|of|in|at|to|with|from|under|or|that|which|i|we|you|\w+ed
                         |für|zur?|pour|de|du|para|del?|per|voor)\ )
    (?:[^.!?:;=\n]|\.\w)*+ [:=]? [\s"'*(\[]*\Z""",
    re.VERBOSE,
)
# What may stand between a label and a later number of its list. It is matched backwards.
LIST = re.compile(r"""(?:[\d ,;"'()+./*\[\t\r-]++|\n(?![ \r]*\n)|llun|enoN)*+""")


class Context(NamedTuple):
    """What a finder may read to judge a value. Its places count from `start`."""

    text: str  # as it was written, beginning with what led up to it
    start: int
    cells: list[Match]  # the cells of a table in `text`, each with the kind of its heading

    def before(self, at: int, size: int = LOOK_BACK) -> str:
        at += self.start
        return self.text[max(0, at - size) : at]

    def written(self, size: int) -> str:
        return self.text[self.start : self.start + size]


def label_before(context: Context, at: int, reach: int = 1) -> str | None:
    """The kind of the nearest label among the last `reach` words, not counting filler."""
    if context.cells and (heading := heading_over(context.cells, context.start + at)):
        return heading
    subject, nearest = labels_in(context.before(at))
    label = subject or next(filter(None, nearest[:reach]), None)
    if label or list_size(context.before(at, NEAR // 2)) < NEAR // 2:
        return label
    # Far down a list, the label is the one before its first number.
    first = at - list_size(context.text[: context.start + at])
    subject, nearest = labels_in(context.before(first))
    return subject or next(iter(nearest), None)


def named_otherwise(context: Context, at: int, kind: str) -> bool:
    """Whether the number is said outright to be something else, as in "booking no. 0123"."""
    naming = NAMING.search(lowered(context.before(at, 32)))
    if not naming or KIND_OF.get(naming[1]) != "other" or label_before(context, at) == kind:
        return False
    # In "the phone I gave when booking is ...", the nearest word is not the label.
    return not (naming["verb"] and not naming["noun"] and kind in labels_in(context.before(at))[1])


def labels_in(before: str) -> tuple[str | None, list[str | None]]:
    """The kind that the last phrase is about, and the kinds of the last words, nearest first."""
    near = before[-NEAR:]
    if before[-NEAR - 1 : -NEAR].isalpha():
        near = near.lstrip(ascii_letters)  # the end of "hotel" is not "tel"
    nearest = [KIND_OF.get(word) for word in reversed(words_in(near))]
    if nearest and nearest[0] in (None, "other") and INTRODUCES.search(before[-16:].lower()):
        phrase = lowered(before)
        for word in reversed(list(WORD.finditer(phrase))):
            if word[0] in NOUNS and QUALIFIED.match(phrase, word.end()):
                return KIND_OF[word[0]], nearest
    return None, nearest


def words_in(text: str) -> list[str]:
    return [word for word in all_words(text) if word not in SKIPPED]


def all_words(text: str) -> list[str]:
    return (ASCII_WORD if text.isascii() else WORD).findall(lowered(text))


def has_noun(text: str) -> bool:
    return not NOUNS.isdisjoint(all_words(text))


def lowered(text: str) -> str:
    text = HUMP.sub(lambda hump: " " + hump[0], text.replace("[PHONE]", ""))
    text = text.lower().replace("_", " ")
    return OWN_NUMBER.sub("phone", text) if "number" in text else text


def heading_kind(heading: str) -> str | None:
    """What a column holds: phone numbers under "Home phone", but not under "Phone price"."""
    words = words_in(heading)
    if words and KIND_OF.get(words[-1]) == "other" and "ssn" not in words:
        return "other"
    nouns = [word for word in words if word in NOUNS]
    return KIND_OF[nouns[-1]] if nouns and len(words) <= 4 else None


def heading_over(cells: list[Match], at: int) -> str | None:
    index = bisect(cells, at, key=lambda cell: cell.start) - 1
    return cells[index].kind if index >= 0 and at < cells[index].end else None


def list_size(text: str) -> int:
    """The length of the list of numbers in which `text` ends."""
    numbers = LIST.match(text[::-1])
    return numbers.end() if numbers else 0


def remembered(text: str) -> str:
    """As much of `text` as the labels of later values can depend on."""
    if len(text) <= 5 * LOOK_BACK:
        return text
    if (size := list_size(text)) <= 2 * LOOK_BACK:
        return text[-3 * LOOK_BACK :]
    # The middle of a long list says nothing, but the words before the list do.
    return text[:-size][-LOOK_BACK:] + "," + text[-LOOK_BACK - 4 :].lstrip("ulone")
