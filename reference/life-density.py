n, m = map(int, input().split())
living = [input().count("#") for _ in range(n)]
for count in living:
    print(f"{100 * count / m:.2f}")
print(f"{100 * sum(living) / (n * m):.2f}")
