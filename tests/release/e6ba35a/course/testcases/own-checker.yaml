checker: {file: checkers/own.py, style: grader, args: [--least, 2], share: true}
cases:
  - {input: 12, output: 2}
