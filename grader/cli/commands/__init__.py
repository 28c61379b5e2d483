"""A module for each command, each with a click `command`."""
