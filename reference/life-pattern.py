from collections import Counter


def next_generation(living):
    """The plane has no edges, so only the living cells are kept, as a set of (row, column)."""
    counts = Counter()
    for row, column in living:
        counts.update((row + y, column + x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in living)}


def classify(living, steps):
    seen = {}
    for generation in range(steps + 1):
        if not living:
            return f"dies {generation}"
        top = min(row for row, _ in living)
        left = min(column for _, column in living)
        # Moved into the corner, a shape is the same wherever it stood.
        shape = frozenset((row - top, column - left) for row, column in living)
        if shape in seen:
            then, old_top, old_left = seen[shape]
            period = generation - then
            if (top, left) != (old_top, old_left):
                return f"spaceship {period} {top - old_top} {left - old_left}"
            return "still life" if period == 1 else f"oscillator {period}"
        seen[shape] = generation, top, left
        living = next_generation(living)
    return "unsettled"


n, m, k = map(int, input().split())
start = {(row, column) for row in range(n) for column, cell in enumerate(input()) if cell == "#"}
print(classify(start, k))
