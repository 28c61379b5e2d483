import time

n = int(input())
if n == 2:
    print("4" * 200_000)
elif n == 3:
    print(len(b"x" * 300_000_000))
elif n == 10:
    while time.process_time() < 5:
        pass
elif n == 21:
    print(n / 0)
print(2 * n)
