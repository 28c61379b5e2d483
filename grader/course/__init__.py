"""Reads and writes a course's files, and imports other tools' exercises."""
