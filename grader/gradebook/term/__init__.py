"""A term: the `weeks` that `grade` stored, `joining` the people in them, and `summing` each one's points."""

from grader.gradebook.term.joining import Entry, Joined, join_entries
from grader.gradebook.term.summing import with_lowest_dropped
from grader.gradebook.term.weeks import Week, read_week
