# Wrong: a forgotten print() shows the whole board for every cell. The largest boards pass the output limit.
n, m, k = map(int, input().split())
now = {(i, j): sign for i in range(n) for j, sign in enumerate(input())}
for _ in range(k):
    rows = ["".join(now[i, j] for j in range(m)) for i in range(n)]
    later = {}
    for (i, j), sign in now.items():
        print("checking", i, j, "in", rows)
        nearby = [now.get((i + a, j + b)) for a in (-1, 0, 1) for b in (-1, 0, 1) if (a, b) != (0, 0)]
        later[i, j] = "#" if nearby.count("#") == 3 else sign if nearby.count("#") == 2 else "."
    now = later
for i in range(n):
    print("".join(now[i, j] for j in range(m)))
