import os
import sys

if not os.path.exists(sys.argv[1]):
    sys.exit(3)
with open(sys.argv[1]) as source, open(sys.argv[2], "w") as copy:
    print("size", copy.write(source.read()))
