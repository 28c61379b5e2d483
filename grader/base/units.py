"""Sizes."""

MIB = 1024 * 1024
