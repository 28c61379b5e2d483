while True:
    try:
        number = int(input("A whole number: "))
        break
    except ValueError:
        print("Try again.")
print("Its square is", number * number)
