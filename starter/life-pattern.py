n, m, k = map(int, input().split())
living = set()
for row in range(n):
    for column, sign in enumerate(input()):
        if sign == "#":
            living.add((row, column))

# Follow the pattern for up to k generations, and print what becomes of it.
