from collections import Counter

AROUND = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]

height, width, generations = map(int, input().split())
living = set()
for y in range(height):
    living |= {(y, x) for x, sign in enumerate(input()) if sign == "#"}

for _ in range(generations):
    touches = Counter((y + dy, x + dx) for y, x in living for dy, dx in AROUND)
    living = {
        (y, x)
        for (y, x), times in touches.items()
        if 0 <= y < height and 0 <= x < width and (times == 3 or (times == 2 and (y, x) in living))
    }

for y in range(height):
    print("".join(".#"[(y, x) in living] for x in range(width)))
