"""Finds each student's program in folders, archives and LMS downloads."""
