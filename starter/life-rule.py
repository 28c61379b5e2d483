rule = input()  # such as "B36/S23"
n, m, k = map(int, input().split())
board = [input() for _ in range(n)]

# Apply the rule k times, and print the board.
