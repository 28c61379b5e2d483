"""CPython on WebAssembly: confined and warm on every system, with only the standard library.

`snapshot` builds the interpreter once, with `guest` and the harness loaded into it. Each slot's `worker` is a
process that gives every run a fresh copy of it, and ends itself to stop a run.
"""
