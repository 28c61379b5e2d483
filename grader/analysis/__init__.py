"""Beyond the written cases: `generation` of inputs, the `audit` of an exercise, and `similarity`."""
