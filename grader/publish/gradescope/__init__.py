"""`packing` zips the two scripts here with the answered course and a copy of the grader."""
