def generate(pick):
    birth = "".join(pick.one_of(f"birth with {count}", ["", str(count)]) for count in range(9))
    survival = "".join(pick.one_of(f"survival with {count}", ["", str(count)]) for count in range(9))
    print(f"B{birth}/S{survival}")
    n, m = pick.integer("n", 1, 20), pick.integer("m", 1, 20)
    print(n, m, pick.integer("k", 0, 10))
    print("\n".join(pick.text("cells", m, ".#") for _ in range(n)))
