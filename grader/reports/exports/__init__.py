"""A module for each format that another program reads, and the teacher's own `filled_sheet`."""
