# Wrong: a colon is missing, so Python cannot start the program.
n, m, k = map(int, input().split())
for _ in range(n)
    print(input())
