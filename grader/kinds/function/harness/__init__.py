"""Runs inside the student's process: `main` makes the call, and `plain_data` encodes its value."""
