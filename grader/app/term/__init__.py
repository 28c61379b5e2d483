"""A term: the `weeks` that `grade` stored, `joining` their people, `dropping` the lowest, `totalling`."""
