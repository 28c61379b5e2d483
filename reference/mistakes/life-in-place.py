# Wrong: later cells see neighbours that already belong to the next generation.
n, m, k = map(int, input().split())
board = [list(input()) for _ in range(n)]
for _ in range(k):
    for i in range(n):
        for j in range(m):
            around = [cell for row in board[max(i - 1, 0) : i + 2] for cell in row[max(j - 1, 0) : j + 2]]
            count = around.count("#") - (board[i][j] == "#")
            board[i][j] = "#" if count == 3 or (count == 2 and board[i][j] == "#") else "."
print("\n".join(map("".join, board)))
