def passes(verdict):
    return "BLOCK" not in verdict.upper()
