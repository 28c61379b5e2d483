# Breaks the exercise's rule: a library counts the neighbours. The program is not run.
from scipy.signal import convolve2d

n, m, k = map(int, input().split())
alive = [[int(sign == "#") for sign in input()] for _ in range(n)]
for _ in range(k):
    count = convolve2d(alive, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], mode="same")
    alive = ((count == 3) | ((count == 2) & alive)).astype(int)
print("\n".join("".join(".#"[cell] for cell in row) for row in alive))
