"""Finds wrong programs that the cases let through, and cases that catch them."""
