import sys

number, answer = (int(open(path).read()) for path in sys.argv[1:3])
print("WRONG\nKEEP-sinol-checker" if number % answer else "OK")
