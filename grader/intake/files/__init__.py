"""What was handed in: a `download` or `folders`, after `unpacking` and `screening`, as `sources`."""
