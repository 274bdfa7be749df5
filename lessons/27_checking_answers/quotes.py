"""The shape of a quote: how to ask for it, and how to check it."""

from pydantic import BaseModel, ValidationError


class Quote(BaseModel, extra="forbid", strict=True):
    code: str
    price: int


SCHEMA = {"name": "quote", "strict": True, "schema": Quote.model_json_schema()}
OPTIONS = {"response_format": {"type": "json_schema", "json_schema": SCHEMA}}


def problem_with(text: str) -> str:
    """What keeps this text from being a Quote, or "" if nothing does."""
    try:
        Quote.model_validate_json(text)
    except ValidationError as error:
        found = error.errors()[0]
        return ": ".join(map(str, [*found["loc"], found["msg"]]))
    return ""
