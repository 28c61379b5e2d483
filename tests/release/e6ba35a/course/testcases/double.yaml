format: 1
draft: false
title: KEEP-title
statement: |
  Print **twice** the number. KEEP-statement
constraints: 0 ≤ n ≤ 1000. KEEP-constraints
notes: KEEP-notes
chapter: 1
difficulty: 2
tags: [numbers, input]
languages: [python]
strict: false
reference: twice.py
starter: begin.py
generator: {file: numbers-to-double.py, count: 2, seed: 7, points: 1/3}
mistakes:
  - {file: mistakes/squares.py, name: squaring, advice: KEEP-squaring-advice}
  - {file: mistakes/unlucky.py, advice: KEEP-unlucky-advice}
cases:
  - {name: two, input: 2, output: 4, group: small}
  - {name: three, input: 3, group: small, points: 0.5, hint: KEEP-hint}
  - name: no-newline
    input: 010
    final_newline: false
    points: 2
    limits: {time: 0.5}
  - {input_file: data/in.txt, output_file: data/out.txt, hidden: true}
