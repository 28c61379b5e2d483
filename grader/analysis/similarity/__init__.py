"""Pairs of submissions worth a look.

`find_leads` turns `tokens` into `fingerprints`, picks likely `partners`, and has `scoring` weigh what they
share against the class. `matching_passages` shows where.
"""

from grader.analysis.similarity.leads import Leads, find_leads, first_pairs, join_groups
from grader.analysis.similarity.passages import Passage, matching_passages
