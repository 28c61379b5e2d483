compare: {whitespace: trailing}
grid: {cells: "-o", input: "{rows} {columns} {step}\n{board}", start: "-o\n", max_size: 5, max_step: 1}
cases:
  - input: |
      2 2 0
      -o
      o-
    output: |
      -o
      o-
