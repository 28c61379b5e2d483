def top(items, count):
    *rest, best = sorted(items)
    return [best, *top(rest, count - 1)] if count else []
