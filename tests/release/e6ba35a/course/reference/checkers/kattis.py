import sys

if int(open(sys.argv[1]).read()) % int(input()) == 0:
    sys.exit(42)
with open(sys.argv[3] + "teammessage.txt", "w") as message:
    message.write("KEEP-kattis-checker")
sys.exit(43)
