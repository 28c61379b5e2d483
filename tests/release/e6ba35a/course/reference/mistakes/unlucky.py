print(2 * int(input()) or 13)
