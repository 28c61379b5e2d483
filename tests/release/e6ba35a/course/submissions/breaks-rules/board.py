for _ in range(int(input().split()[0])):
    print(input())
input("Press Enter")
