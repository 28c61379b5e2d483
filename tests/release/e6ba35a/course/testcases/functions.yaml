setup: DATA = [5, 1, 8, 3]
forbid: [sorted, sort]
require: [def top, recursion]
mistakes:
  - {file: mistakes/smallest.py, advice: KEEP-smallest-advice}
cases:
  - {name: written, call: "top(DATA, 2)", returns: [8, 5]}
  - name: from-reference
    call: |
      words = ["b", "c", "a"]
      top(words, 1)
  - {name: too-many, call: "top([], 1)", raises: ValueError}
  - {name: unclear, call: "top(DATA, 0)", returns: []}
