"""pytest, unittest and doctest files, with a case for each test; and suites that students hand in.

`keys` reads a `case` for each file, `kind` has the reference's run list its tests, `harness` runs them in the
program's process, and `log` reads what that wrote. `catching` turns it round for a student's own suite.
"""
