# Wrong: when k is 0, the counter passes it before the first test, and the loop never ends.
def fate(field, r, c):
    crowd = "".join(line[max(c - 1, 0) : c + 2] for line in field[max(r - 1, 0) : r + 2]).count("#")
    return "#" if crowd == 3 else field[r][c] if crowd == 4 else "."


n, m, k = (int(word) for word in input().split())
field = [input() for _ in range(n)]
done = 0
while True:
    field = ["".join(fate(field, r, c) for c in range(m)) for r in range(n)]
    done += 1
    if done == k:
        break
print("\n".join(field))
