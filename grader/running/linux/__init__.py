"""Builds the rules that confine a program on Linux. The fork server applies them."""
