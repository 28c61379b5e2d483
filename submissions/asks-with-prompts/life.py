# Right. The prompts are not part of the answer, and the last input() is forgiven with a note.
rows, columns, steps = map(int, input("Rows, columns and steps: ").split())
grid = [[0] * (columns + 2) for _ in range(rows + 2)]
for r in range(1, rows + 1):
    grid[r][1:-1] = [int(sign == "#") for sign in input(f"Row {r}: ")]

for _ in range(steps):
    old = [line[:] for line in grid]
    for r in range(1, rows + 1):
        for c in range(1, columns + 1):
            total = sum(old[r - 1][c - 1 : c + 2] + old[r + 1][c - 1 : c + 2]) + old[r][c - 1] + old[r][c + 1]
            grid[r][c] = int(total == 3 or (total == 2 and old[r][c] == 1))

for line in grid[1:-1]:
    print("".join("#" if value else "." for value in line[1:-1]))
input("Press Enter to close")
