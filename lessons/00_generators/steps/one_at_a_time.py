def flights(airlines):
    found = []
    for airline in airlines:
        print("asking", airline)
        found.append(f"a flight with {airline}")
    return found
