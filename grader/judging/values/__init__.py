"""Returned values: `decoding` from a run's report, `literals` from YAML, and their `comparison`."""
