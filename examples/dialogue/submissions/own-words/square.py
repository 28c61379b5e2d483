text = ""
while not text.removeprefix("-").isdigit():
    text = input("Which number shall I square? ")
print(f"That makes {int(text) ** 2}!")
