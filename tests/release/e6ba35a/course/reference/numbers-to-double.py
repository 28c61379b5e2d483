def generate(pick):
    print(pick.integer("n", 0, 1000))
