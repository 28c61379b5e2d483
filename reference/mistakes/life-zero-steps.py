# Wrong: makes one step even when k is 0.
n, m, k = map(int, input().split())
alive = {(i, j) for i in range(n) for j, cell in enumerate(input()) if cell == "#"}
for _ in range(max(k, 1)):
    blocks = {
        (i, j): sum((i + y, j + x) in alive for y in (-1, 0, 1) for x in (-1, 0, 1))
        for i in range(n)
        for j in range(m)
    }
    alive = {cell for cell, living in blocks.items() if living == 3 or (living == 4 and cell in alive)}
for i in range(n):
    print("".join("#" if (i, j) in alive else "." for j in range(m)))
