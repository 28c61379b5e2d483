# Wrong: index -1 is the last row or column, not a cell outside the board.
def next_cell(i, j):
    block = [board[y][x] for y in range(i - 1, min(i + 2, n)) for x in range(j - 1, min(j + 2, m))]
    living = block.count("#")  # with the cell itself
    return "#" if living == 3 or (living == 4 and board[i][j] == "#") else "."


n, m, k = map(int, input().split())
board = [input() for _ in range(n)]
for _ in range(k):
    board = ["".join(next_cell(i, j) for j in range(m)) for i in range(n)]
print("\n".join(board))
