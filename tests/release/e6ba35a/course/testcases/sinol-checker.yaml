checker: {file: checkers/sinol.py, style: sinol}
cases:
  - {input: 12, output: 2}
