"""Schedules, caches and judges many runs."""
