"""decisions.yaml: its `entries`, their `reading`, `writing` and `applying` (`marking`, `lateness`)."""
