from collections import Counter
from itertools import product

AROUND = [step for step in product((-1, 0, 1), repeat=3) if step != (0, 0, 0)]

d, n, m, k = map(int, input().split())
living = set()
for z in range(d):
    input()  # the empty line before each layer
    for y in range(n):
        living.update((z, y, x) for x, sign in enumerate(input()) if sign == "#")

for _ in range(k):
    counts = Counter((z + dz, y + dy, x + dx) for z, y, x in living for dz, dy, dx in AROUND)
    box = product(range(d), range(n), range(m))
    living = {cell for cell in box if counts[cell] == 6 or (cell in living and 5 <= counts[cell] <= 7)}

layers = []
for z in range(d):
    rows = ["".join("#" if (z, y, x) in living else "." for x in range(m)) for y in range(n)]
    layers.append("\n".join(rows))
print("\n\n".join(layers))
