from dataclasses import replace

from callnext.pii import redact


def clean(message):
    """A copy of one message, with its text redacted."""
    return replace(message, text=redact(message.text))


def redactor(request, call_next):
    *history, prompt = request.messages
    messages = [*history, clean(prompt)]
    return call_next(request.replace(messages=messages))
