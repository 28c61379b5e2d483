def top(items, count):
    if count > len(items):
        raise ValueError("too few items")
    if count == 0:
        return []
    best = 0
    for index in range(1, len(items)):
        if items[index] > items[best]:
            best = index
    rest = items[:best] + items[best + 1 :]
    return [items[best]] + top(rest, count - 1)
