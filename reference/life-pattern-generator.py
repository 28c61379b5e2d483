def generate(pick):
    n, m = pick.integer("n", 1, 13), pick.integer("m", 1, 13)
    rows = [pick.text("cells", m, ".#") for _ in range(n)]
    return "\n".join([f"{n} {m} {pick.integer('k', 0, 30)}", *rows])
