"""Grades students' programs."""
