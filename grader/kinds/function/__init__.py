"""Calls: `keys` reads a `case`, `harness` makes the call in the program's process, `judging` the rest."""
