# yaml-language-server: $schema=../schemas/exercise.schema.json
# One exercise. Its id is this file's name, and its solution is reference/average.py.
title: Average
statement: |
  Read a whole number `n`, then `n` whole numbers, each on its own line.
  Print their average, to at least two decimal places.
constraints: 1 ≤ n ≤ 100
compare:
  tolerance: 0.01     # 1.33 and 1.3333 are both right
cases:
  - name: three-numbers
    input: |
      3
      2
      4
      9
    output: 5.00

  # Without `output`, the reference gives the answer.
  - name: fraction
    input: |
      3
      1
      1
      2
    hint: The average need not be a whole number.

  - name: one-number
    input: |
      1
      7

  # Students see only whether they passed a hidden case.
  - name: negative
    input: |
      2
      -8
      3
    hidden: true
    points: 2
