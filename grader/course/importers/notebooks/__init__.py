"""nbgrader's and otter's assignments.

Each format's module sorts a notebook's cells into a solution, a starter, tests and parts marked by hand.
`calls` makes a function case of a test, and `assignment` an exercise of them all.
"""
