"""Runs one program once, confined and limited, and reports facts."""
