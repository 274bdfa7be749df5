import json


def event(kind, text):
    return f"event: {kind}\ndata: {text}\n\n"
