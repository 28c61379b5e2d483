def generate(pick):
    d, n, m = (pick.integer(name, 1, 7) for name in "dnm")
    print(d, n, m, pick.integer("k", 0, 6))
    for _ in range(d):
        print("", *(pick.text("cells", m, ".#") for _ in range(n)), sep="\n")
