"""Returned values: `decoding` from a run's report, `literals` from YAML, their `comparison`, and `results`.

Arrays, frames and dates are `data`. The modules that make and explain them load only when one turns up.
"""
