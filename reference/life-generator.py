def generate(pick):
    n = pick.integer("n", 1, 20)
    m = pick.integer("m", 1, 20)
    k = pick.integer("k", 0, 10)
    print(n, m, k)
    for _ in range(n):
        print(pick.text("cells", m, ".#"))
