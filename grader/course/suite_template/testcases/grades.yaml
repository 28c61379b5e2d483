# yaml-language-server: $schema=../schemas/exercise.schema.json
# One exercise. Its id is this file's name, and its solution is reference/grades.py.
title: Grades
statement: |
  Write two functions in `grades.py`:

  - `average(scores)` returns the mean of a list of numbers, and raises `ValueError` if the list is empty.
  - `letter(score)` returns `"A"` from 90 up, `"B"` from 75, `"C"` from 50, and `"F"` below that.
tests:
  # pytest or unittest. Each test is a case, worth 1 point.
  - grades/test_grades.py

  # Students see only whether they passed a hidden test. These share 3 points.
  - file: grades/test_boundaries.py
    hidden: true
    points: 3
