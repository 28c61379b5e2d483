n = int(input())
if n < 0:
    n = 0
print(2 * n)
