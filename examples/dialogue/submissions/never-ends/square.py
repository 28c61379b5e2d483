while True:
    text = input("Your number: ")
    if text.removeprefix("-").isdigit():
        print(int(text) ** 2)
