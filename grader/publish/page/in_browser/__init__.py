"""Python that the page runs in Pyodide, which has only the standard library.

One worker holds the answers: its `session` drives `tasks` and makes `views`. Another starts each `program`.
"""
