"""Turns the facts of a run into verdicts, explanations and points. Pure: no I/O, no dependencies."""
