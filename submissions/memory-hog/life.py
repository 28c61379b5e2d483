# Right answers, but for the largest input it reserves 300 MiB "to be safe", which is past the limit.
n, m, k = map(int, input().split())
history = [None] * (1 + 600 * (n * m * k // 1000) ** 8)
history[0] = "".join(input() for _ in range(n))
flat = history[0]
for _ in range(k):
    result = []
    for place, sign in enumerate(flat):
        y, x = divmod(place, m)
        strips = [flat[r * m + max(x - 1, 0) : r * m + min(x + 2, m)] for r in (y - 1, y, y + 1) if r >= 0]
        others = "".join(strips).count("#") - (sign == "#")
        result.append("#" if others == 3 else sign if others == 2 else ".")
    flat = "".join(result)
for start in range(0, n * m, m):
    print(flat[start : start + m])
