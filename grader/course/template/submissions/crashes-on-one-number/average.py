n = int(input())
numbers = [int(input()) for _ in range(n)]
total = numbers[0] + numbers[1] + sum(numbers[2:])
print(total / n)
