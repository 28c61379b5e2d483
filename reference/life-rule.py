def next_cell(board, row, column):
    nearby_rows = board[max(row - 1, 0) : row + 2]
    count = sum(cells[max(column - 1, 0) : column + 2].count("#") for cells in nearby_rows)
    if board[row][column] == "#":
        # The cell itself was counted with its neighbours.
        return "#" if str(count - 1) in survival else "."
    return "#" if str(count) in birth else "."


birth, survival = input().split("/")
n, m, k = map(int, input().split())
board = [input() for _ in range(n)]
for _ in range(k):
    board = ["".join(next_cell(board, row, column) for column in range(m)) for row in range(n)]
print("\n".join(board))
