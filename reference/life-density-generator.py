def generate(pick):
    n = pick.integer("n", 1, 20)
    m = pick.integer("m", 1, 20)
    return "\n".join([f"{n} {m}", *(pick.text("cells", m, ".#") for _ in range(n))])
