"""Finds wrong programs that the cases let through, and cases that catch them.

`audit_exercise` makes suspects (`mutation`, trivial programs, students' own) and `candidates` for new
cases, goes `hunting`, and returns its `Findings`.
"""

from grader.analysis.audit.auditing import audit_exercise
from grader.analysis.audit.findings import Findings, Survivor
