format: 1
title: Every key
statement: |
  Use **all** of them.
constraints: 1 ≤ n
notes: None.
chapter: 1
difficulty: 2
tags: [loops, text]
compare: {whitespace: trailing, tolerance: null, relative_tolerance: 0.001, ignore_case: true}
limits: {time: 0.5, memory: 64, output: 0.25, disk: 1, processes: 4}
time_factors: {python: 2.5}
languages: [python, ruby]
strict: false
setup: DATA = [1, 2]
forbid: [sorted]
require: [recursion]
reference: solve.py
starter: begin
entry: start.py
submit: [start.py, data/words.txt]
checker: {file: check.py, style: testlib, args: [--quiet], share: true}
generator: {file: gen.py, count: 3, seed: 7, points: 1/3}
mistakes:
  - {file: mistakes/off.py, advice: Count from one.}
  - {name: recorded, advice: Read all., answers: {first: 0a1b}}
grid: {cells: "-o", input: "{rows} {columns} {step}\n{board}", start: "-o\n", max_size: 5, max_step: 0}
withheld_cases: 2
withheld_checker: true
cases:
  - name: first
    input: 21
    final_newline: false
    output: 42
    points: 2.5
    hidden: false
    hint: Twice.
    group: small
    limits: {time: 1}
    args: --name "Student A"
    files: {in.txt: text, big.txt: {file: data/big.txt}}
    output_files: {out.txt: done, copy.txt: {file: data/big.txt}, log.txt: null}
    exit_status: 3
  - input_file: data/big.txt
    output_file: data/big.txt
    files: [data/big.txt]
    output_files: [out.txt]
    ignore_output: false
    hidden: true
  - call: top(DATA)
    returns: [2, 'a']
  - call: top([])
    raises: ValueError
    raises_anywhere: true
    output: ''
    prints: true
