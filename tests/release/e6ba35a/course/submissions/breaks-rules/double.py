print(eval("2 * int(input())"))
