"""YAML nodes to the model: `settings`, then `exercises` with their `cases` and `programs`."""
