def living_neighbours(board, row, column):
    count = 0
    for y in (row - 1, row, row + 1):
        for x in (column - 1, column, column + 1):
            inside = 0 <= y < len(board) and 0 <= x < len(board[y])
            if inside and (y, x) != (row, column) and board[y][x] == "#":
                count += 1
    return count


def next_cell(board, row, column):
    count = living_neighbours(board, row, column)
    if count == 3 or (count == 2 and board[row][column] == "#"):
        return "#"
    return "."


n, m, k = map(int, input().split())
board = [input() for _ in range(n)]
for _ in range(k):
    # A new board is built, so that every cell is judged by the old one.
    board = [[next_cell(board, row, column) for column in range(m)] for row in range(n)]
for cells in board:
    print("".join(cells))
