"""The review screen: a local web application over `app.reviewing`. Only `grader review` imports it.

The `server` lets a request through the `guard` to the `routes`. Each answer is the `screen` as it now is:
the changed rows of the `queue`, and one student's `work` as HTML, after any `hiding` of names. The scripts
in `static/` only put those in place, and turn keys into requests.
"""

from grader.review.server import ReviewServer
