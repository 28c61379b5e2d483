"""Calls: `keys` reads a `case`, `harness` makes the call, `judging` and `raising` judge it."""
