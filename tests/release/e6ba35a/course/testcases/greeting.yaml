compare: {whitespace: exact, tolerance: null, relative_tolerance: null, ignore_case: false}
strict: false
cases:
  - output: |
      Señor
