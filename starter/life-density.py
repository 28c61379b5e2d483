n, m = map(int, input().split())
board = [input() for _ in range(n)]

# Print the percentage of living cells in each row, then on the whole board.
