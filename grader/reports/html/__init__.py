"""Pages that need no network: the `class_report`, `feedback` and `similarity`, from `templates/`.

`WorkViews` renders the pieces that show one student's work, for these pages and for others.
"""

from grader.reports.html.work_views import Listing, UnderLines, WorkViews
