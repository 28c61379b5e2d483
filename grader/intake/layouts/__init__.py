"""Whose each file is: `sorting` by an LMS's names, folders or `patterns`, then `joining` the roster."""
