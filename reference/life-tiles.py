def hexagon_neighbours(row, column):
    # Odd rows stand half a cell to the right.
    left = column if row % 2 == 1 else column - 1
    beside = [(row, column - 1), (row, column + 1)]
    return beside + [(y, x) for y in (row - 1, row + 1) for x in (left, left + 1)]


def triangle_neighbours(row, column):
    points_up = (row + column) % 2 == 0
    tip, base = (row - 1, row + 1) if points_up else (row + 1, row - 1)
    at_tip = [(tip, column + shift) for shift in (-1, 0, 1)]
    beside = [(row, column + shift) for shift in (-2, -1, 1, 2)]
    at_base = [(base, column + shift) for shift in (-2, -1, 0, 1, 2)]
    return at_tip + beside + at_base


def lives_on(cell):
    count = sum(other in living for other in neighbours(*cell))
    return count in (survival if cell in living else birth)


if input() == "hexagons":
    neighbours, birth, survival = hexagon_neighbours, [2], [3, 4]
else:
    neighbours, birth, survival = triangle_neighbours, [4, 5, 6], [4, 5]
n, m, k = map(int, input().split())
living = {(row, column) for row in range(n) for column, sign in enumerate(input()) if sign == "#"}
for _ in range(k):
    living = {(row, column) for row in range(n) for column in range(m) if lives_on((row, column))}
for row in range(n):
    print("".join("#" if (row, column) in living else "." for column in range(m)))
