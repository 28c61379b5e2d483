"""Runs inside the student's process: `main` drives pytest, whose `plugin` writes the log, under `guards`."""
