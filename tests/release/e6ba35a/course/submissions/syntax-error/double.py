print(2 *
