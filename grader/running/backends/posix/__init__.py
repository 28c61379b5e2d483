"""A `runner` asks its `fork_server` for a `series` of runs; `server` is the other end."""
