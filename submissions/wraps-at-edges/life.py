# Wrong: index -1 raises no IndexError. It gives the last row or column.
def is_alive(world, y, x):
    try:
        return world[y][x] == "#"
    except IndexError:
        return False


def evolve(world):
    for y, line in enumerate(world):
        text = ""
        for x, here in enumerate(line):
            near = sum(is_alive(world, y + a, x + b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b)
            text += {2: here, 3: "#"}.get(near, ".")
        yield text


size = input().split()
world = [input() for _ in range(int(size[0]))]
for _ in range(int(size[2])):
    world = list(evolve(world))
print("\n".join(world))
