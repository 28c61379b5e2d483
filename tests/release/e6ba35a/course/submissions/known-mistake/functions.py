def top(items, count):
    if not count:
        return []
    least = min(items) if items else items[0]
    return [least, *top([item for item in items if item != least], count - 1)]
