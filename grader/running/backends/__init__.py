"""A `Backend` for each system, and the `choice` among them. `posix` is what Linux and macOS share."""
