"""Endings that no program can bring about on every system: Windows's statuses, and our own failure."""

import pytest

from grader import Verdict
from grader.judging import Report, run_failure
from grader.model import Limits, Run, Stop


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (0xC0000005, "segmentation fault"),
        (0xC0000094 - 2**32, "division by zero"),
        (0xC00000FD, "stack"),
        (0xC0000135, "0xC0000135"),
    ],
)
def test_a_crash_on_windows_is_put_in_words(status, words):
    found = run_failure(Run(exit_status=status), Report(), Limits(), 0)
    assert found.verdict is Verdict.RUNTIME_ERROR and words in str(found.message)


def test_our_own_failure_outweighs_a_limit():
    found = run_failure(Run(stdout=b"42\n", failure="no space left", stop=Stop.DISK), Report(), Limits(), 0)
    assert found.verdict is Verdict.GRADER_ERROR and "no space left" in str(found.message)
