tiles = input()  # "hexagons" or "triangles"
n, m, k = map(int, input().split())
board = [input() for _ in range(n)]

# List each cell's neighbours, play k generations, and print the board.
