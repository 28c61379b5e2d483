# Wrong: copy() makes a new list of the same rows, so both boards change together.
def neighbours(grid, row, column):
    near = [line[max(column - 1, 0) : column + 2] for line in grid[max(row - 1, 0) : row + 2]]
    return sum(line.count("#") for line in near) - (grid[row][column] == "#")


height, width, steps = map(int, input().split())
grid = [list(input()) for _ in range(height)]
for _ in range(steps):
    old = grid.copy()
    for row in range(height):
        for column in range(width):
            grid[row][column] = {2: old[row][column], 3: "#"}.get(neighbours(old, row, column), ".")
print("\n".join(map("".join, grid)))
