"""Pairs of programs that are alike in ways that the rest of the class is not."""
