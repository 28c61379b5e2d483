print("Señor", end="")
