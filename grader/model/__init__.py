"""Frozen data that every other layer shares."""
