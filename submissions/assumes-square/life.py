# Wrong: uses n for the width too, so it crashes on tall boards and cuts wide ones short.
n, m, k = map(int, input().split())
cells = [[sign == "#" for sign in input()] for _ in range(n)]
for _ in range(k):
    counts = [[0] * (n + 2) for _ in range(n + 2)]
    for i in range(n):
        for j in range(n):
            if cells[i][j]:
                for a, b in (0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2):
                    counts[i + a][j + b] += 1
    cells = [[counts[i + 1][j + 1] in (3, 3 - cells[i][j]) for j in range(n)] for i in range(n)]
for row in cells:
    print("".join("#" if cell else "." for cell in row))
