"""Marking by hand.

A `Review` holds a graded class in step with decisions.yaml, and saves and undoes changes. `deciding` makes
those from what a person asks for, `merging` from another marker's file, and `repairing` runs a mended copy.
"""

from grader.app.reviewing.deciding import confirm, decide, typed_decision
from grader.app.reviewing.merging import contested_by, merge, settle
from grader.app.reviewing.repairing import Repair, try_repair
from grader.app.reviewing.review import EVERYONE, Dispute, Review, Work
from grader.app.reviewing.subjects import Conflict, gist, handle_of
