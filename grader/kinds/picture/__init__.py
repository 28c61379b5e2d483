"""`draws`, which a case of input or a call may have. Only `cases` loads for a course without it.

The `harness` records a picture as plain `data`. `judging` hands it to `drawings` or `plots` to be compared,
and `drawing_sketch` and `plot_sketch` turn it into what reports show.
"""
