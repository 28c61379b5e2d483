print(2 * int(input("n: ")) + 0.004)
input("Press Enter")
