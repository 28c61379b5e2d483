"""The use cases: one function each, from a request to a result. Nothing here prints.

`grading.grade_class`, `checking.check_file`, `validating.validate_course`, `auditing.audit_course`,
`comparing.find_similar`, `importing.import_exercises`, `examining.examine_computer`, and the copies of a
course in `publishing`; `autograding` is Gradescope's. They read `classes` and open `engines` in one way,
and `outputs` decides where results may go. Each is imported by name, so a command loads only its own.
"""
