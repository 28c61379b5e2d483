print("Señor")
