"""Jupyter notebooks. `read_cells` reads one as it was saved, and `script_of` makes a program of its cells.

Only a course that meets a notebook imports this. What the rest needs to know is in `notebook_scripts`.
"""

from grader.base.notebooks.cells import Cell, read_cells
from grader.base.notebooks.converting import notebook_script, script_of
