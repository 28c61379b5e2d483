"""Input and output: `kind` judges what was printed, after `endings`, and forgives a `last_enter`."""
