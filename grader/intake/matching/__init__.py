"""Which files answer which exercise: the `matcher` finds `entry_points` in an `inventory`.

From each, `parts` and `assembling` make a program, and `choices` adds the others that could be meant.
"""
