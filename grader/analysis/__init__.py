"""Generated cases, shrinking, mutation and similarity."""
