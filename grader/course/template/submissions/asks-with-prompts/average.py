n = int(input("How many numbers? "))
numbers = [int(input("Next number: ")) for _ in range(n)]
print(round(sum(numbers) / n, 2))
input("Press Enter to finish")
