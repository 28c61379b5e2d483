import heapq


def top(items, count):
    return heapq.nlargest(count, items)
