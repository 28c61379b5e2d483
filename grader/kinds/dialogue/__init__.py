"""A program that talks: by a written script (`kind`), or with the teacher's `interactor`.

Both know from the `console` when the program waits, and show a `transcript`.
"""
