"""decisions.yaml: its `entries`, and their `reading`, `writing` and `applying`."""
