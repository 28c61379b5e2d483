"""Finished runs: the `store` holds `records` by `keys` that cover all that can change a run."""
