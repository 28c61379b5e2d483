"""How much the answer to a case can tell about a program."""

import zlib

from grader.model import Case


def is_telling(case: Case) -> bool:
    """An answer that is blank, or a copy of the input, is one that many wrong programs give too."""
    answer = case.answer.strip()
    return len(answer) < 4 or (richness(case) > 0 and answer not in case.input)


def richness(case: Case) -> int:
    """The more an answer says, the fewer wrong programs give it by luck."""
    answer = case.answer
    return len(zlib.compress(answer.encode(), 1)) if len(set(answer) - set(" \n")) > 1 else 0
