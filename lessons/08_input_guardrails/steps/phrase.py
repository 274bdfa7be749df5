def has_phrase(words, phrase):
    joined = " ".join(words)
    return phrase in joined
