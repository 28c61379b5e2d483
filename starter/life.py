n, m, k = map(int, input().split())
board = [list(input()) for _ in range(n)]

# Turn the board into its next generation, k times.

for row in board:
    print("".join(row))
