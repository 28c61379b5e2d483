"""Input and output: `kind` judges what was printed, after `endings`, and perhaps by `checkers`."""
