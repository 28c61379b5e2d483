"""What every kind of case does for a notebook. Only a course that meets one imports this."""
