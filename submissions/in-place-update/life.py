# Wrong: `new` is another name for the same board, not a copy.
n, m, k = map(int, input().split())
board = [list(input()) for _ in range(n)]
for _ in range(k):
    new = board
    for i in range(n):
        for j in range(m):
            count = 0
            for y in range(max(0, i - 1), min(n, i + 2)):
                for x in range(max(0, j - 1), min(m, j + 2)):
                    if (y != i or x != j) and board[y][x] == "#":
                        count += 1
            if count == 3:
                new[i][j] = "#"
            elif count != 2:
                new[i][j] = "."
    board = new
for row in board:
    print("".join(row))
