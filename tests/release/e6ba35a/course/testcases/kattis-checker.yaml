checker: {file: checkers/kattis.py, style: kattis}
cases:
  - {input: 12, output: 2}
