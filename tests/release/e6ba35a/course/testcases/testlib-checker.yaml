checker: {file: checkers/testlib.py, style: testlib}
cases:
  - {input: 12, output: 2}
