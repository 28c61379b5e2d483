"""Renders results as text, sheets and pages."""
