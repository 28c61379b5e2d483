def generate(pick):
    tiles = pick.one_of("tiles", ["hexagons", "triangles"])
    n, m, k = pick.integer("n", 1, 15), pick.integer("m", 1, 15), pick.integer("k", 0, 10)
    board = "\n".join(pick.text("cells", m, ".#") for _ in range(n))
    return f"{tiles}\n{n} {m} {k}\n{board}"
