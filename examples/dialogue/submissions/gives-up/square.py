try:
    print(int(input("Your number: ")) ** 2)
except ValueError:
    print("That is not a number.")
