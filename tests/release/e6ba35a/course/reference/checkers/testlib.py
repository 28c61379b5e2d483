import sys

number, answer = (int(open(path).read()) for path in sys.argv[1:3])
if number % answer:
    print("points 0.25 KEEP-testlib-checker", file=sys.stderr)
    sys.exit(7)
