"""Which files answer which exercise: the `matcher` finds `entry_points` in an `inventory`."""
