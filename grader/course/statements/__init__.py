"""A statement as its teacher wrote it: Markdown with formulas and pictures.

Importing this loads the Markdown parser, so `course` does not offer it. `Statement` renders an exercise's
texts as HTML, and `statement_doubts` finds what would not look as it was meant.
"""

from grader.course.statements.doubts import statement_doubts
from grader.course.statements.markdown import Statement, picture_addresses
