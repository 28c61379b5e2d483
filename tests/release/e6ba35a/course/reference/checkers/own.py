import sys

number, answer = (int(open(path).read()) for path in sys.argv[1:3])
if answer < int(sys.argv[5]) or number % answer:
    print("KEEP-own-checker")
    sys.exit(1)
